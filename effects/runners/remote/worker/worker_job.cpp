#include "effects/runners/remote/worker/worker_job.hpp"

#include <unistd.h>

#include <csignal>

#include "effects/platform/machine.hpp"
#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "effects/process/environment.hpp"
#include "effects/runners/remote/worker/layout.hpp"
#include "effects/runners/remote/worker/mirror.hpp"
#include "effects/testing/layout.hpp"
#include "effects/testing/tree_scan.hpp"
#include "events/home.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

constexpr const char* attendant_note = "attendant";
constexpr const char* tree_note = "tree";
constexpr const char* cargo_note = "cargo";
constexpr const char* kills_note = "kills-for-memory";
constexpr const char* job_name = "job";
/// For its files to arrive, should its courier never come back.
constexpr Duration time_to_start = std::chrono::minutes(30);

Result<> lease(const std::string& name, Duration span) {
  const auto end = std::chrono::ceil<std::chrono::seconds>(now() + span).time_since_epoch();
  return replace_file(fs::path(layout::leases) / name, std::to_string(end.count()) + "\n");
}

void end_attendant_of(const fs::path& folder) {
  const std::string noted = read_file(folder / attendant_note).value_or("");
  const std::vector<std::string_view> numbers = split(noted, ' ');
  if (numbers.size() != 2) return;
  const os::Process earlier{static_cast<pid_t>(parse_count(numbers[0]).value_or(0)),
                            parse_count(numbers[1]).value_or(0)};
  const auto status = os::status_of(earlier.pid);
  if (!status || status->process != earlier) return;
  const Fd end = os::watch_end(earlier.pid);
  os::send_signal(earlier, SIGKILL);
  if (end) await_readable({end.get()}, instant_after(std::chrono::seconds(2)));  // Frees its ports.
}

void remove_job(const fs::path& folder) {
  const std::string cargo = read_file(folder / cargo_note).value_or("");
  for (const std::string_view path : split(cargo, '\0')) {
    if (!path.empty()) remove_tree(path);
  }
  remove_tree(folder);
  remove_file(layout::leases / folder.filename());
}

/// What divides the parts of a variable to which Grid only adds. 0 for any other.
char divider_in(std::string_view name) {
  if (name == "PATH" || name == "PYTHONPATH") return ':';
  return name == "NODE_OPTIONS" || name == "MAVEN_OPTS" || name == "GRADLE_OPTS" ? ' ' : '\0';
}

}  // namespace

WorkerJob::WorkerJob(const Attaching& attaching)
    : attaching_(attaching),
      order_(attaching.order),
      folder_(fs::path(layout::jobs) / order_.id),
      job_(folder_ / job_name, order_.id) {}

Result<> WorkerJob::take_over() const {
  GRID_TRY(make_folder(folder_));
  end_attendant_of(folder_);
  if (!job_.was_started()) GRID_TRY(lease(order_.id, time_to_start));
  const os::Process self = os::status_of(::getpid()).value_or(os::ProcessStatus{}).process;
  return replace_file(folder_ / attendant_note,
                      std::to_string(self.pid) + " " + std::to_string(self.start));
}

Result<> WorkerJob::clear_the_way() const {
  for (const fs::path& other : paths_in(layout::jobs)) {
    if (other == folder_ || read_file(other / tree_note) != order_.folder) continue;
    end_attendant_of(other);
    end_job_in(other / job_name);
    remove_job(other);
  }
  if (order_.home != order_.real_home) {
    GRID_TRY(make_folder(fs::path(order_.home).parent_path()));
    std::error_code is_there_already;
    fs::create_symlink(order_.real_home, order_.home, is_there_already);
  }
  std::vector<std::string> paths;
  for (const Cargo& cargo : order_.cargo) paths.push_back(cargo.path);
  GRID_TRY(replace_file(folder_ / cargo_note, join(paths, std::string(1, '\0'))));
  // A server runs on beside the card's other jobs.
  return order_.kind == RemoteKind::server ? Result<>{}
                                           : replace_file(folder_ / tree_note, order_.folder);
}

Result<> WorkerJob::tidy_tree() const {
  GRID_TRY(make_folder(order_.folder));
  if (!order_.mark.empty()) GRID_TRY(make_folder(order_.mark));
  for (const Cargo& cargo : order_.cargo) {
    if (cargo.returns && !is_there(cargo.path)) GRID_TRY(make_folder(cargo.path));
  }
  for (const std::string& path : order_.hidden) remove_tree(path);
  if (order_.kind == RemoteKind::set_up) return Mirror(order_).begin_set_up();
  if (order_.shims.empty()) return {};
  for (const fs::path& shim : paths_in(order_.shims)) {
    if (!find_program(shim.filename().native(), value_of(own_environment(), "PATH")))
      remove_file(shim);
  }
  // Folders travel only by their files.
  GRID_TRY(make_folder(fs::path(order_.shims).parent_path() / testing::layout::reports));
  return testing::clear_for_run(testing::scan_tree({order_.folder}));
}

Program WorkerJob::program() const {
  Program program{order_.argv, order_.folder, own_environment(), attaching_.input, order_.deadline};
  for (const std::string& entry : order_.environment) {
    const std::string name = entry.substr(0, entry.find('='));
    const std::string given = entry.substr(name.size() + 1);
    std::string& value = program.environment[name];
    value = value.empty() || divider_in(name) == '\0' ? given : given + divider_in(name) + value;
  }
  return program;
}

Result<> WorkerJob::start() const {
  GRID_TRY(replace_file(folder_ / kills_note, std::to_string(os::kills_for_memory())));
  GRID_TRY(lease(order_.id, order_.deadline + result_kept));
  return job_.start({.program = program(), .merge_output = order_.merge_output});
}

Result<RemoteExit> WorkerJob::await_exit() const {
  const JobExit exit = job_.wait();
  const bool has_passed = exit.how == JobExit::How::exited && exit.status == 0;
  if (order_.kind == RemoteKind::set_up) GRID_TRY(Mirror(order_).end_set_up(has_passed));
  const bool has_killed = read_file(folder_ / kills_note) != std::to_string(os::kills_for_memory());
  return RemoteExit{.how = static_cast<std::uint16_t>(exit.how),
                    .status = exit.status,
                    .took = exit.took,
                    .problem = exit.problem,
                    .cpu = exit.cpu,
                    .memory = exit.memory,
                    .ran_out_of_memory = has_killed && !has_passed};
}

void WorkerJob::release() const {
  std::ignore = lease("idle", attaching_.idle);
  remove_job(folder_);
}

}  // namespace grid::remote
