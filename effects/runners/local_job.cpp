// Two locks carry a job. The gate, on the folder itself, is held from the start until the record
// names the supervisor, so whoever passes it knows for certain whether the job was started. The
// lock file is held from the start until no process is left.

#include "effects/runners/local_job.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "effects/platform/sockets.hpp"
#include "effects/process/child.hpp"
#include "effects/process/handover.hpp"
#include "effects/process/output.hpp"
#include "effects/process/tree.hpp"
#include "events/home.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr const char* record_name = "record";
constexpr const char* lock_name = "lock";
constexpr const char* input_name = "input";
constexpr const char* early_stop_name = "stop";  // Holds the token that was stopped.

const char* name_of(Channel channel) {
  return channel == Channel::out ? "out" : "err";
}

Result<Fd> pass_gate(const fs::path& folder, int mode) {
  return open_locked(folder, O_RDONLY | O_DIRECTORY, mode);
}

/// Blank if there is none.
Result<JobRecord> record_in(const fs::path& folder) {
  if (!is_there(folder / record_name)) return JobRecord{};
  return read_record(GRID_TRY(open_file(folder / record_name, O_RDONLY)).get());
}

bool holds(const fs::path& folder, const std::string& token) {
  const Result<JobRecord> record = record_in(folder);
  return record && record->tree && record->token == token;
}

void ask_to_stop(const JobRecord& record) {
  if (record.exit || record.tree->boot != os::boot_id()) return;
  os::send_signal(record.tree->supervisor, stop_signal);
  os::send_signal(record.tree->supervisor, SIGCONT);
}

/// For a job that was started.
Result<JobExit> await_exit(const fs::path& folder) {
  const Fd file = GRID_TRY(open_file(folder / record_name, O_RDONLY));
  GRID_TRY(open_locked(folder / lock_name, O_RDONLY | O_CREAT, LOCK_SH));
  const JobRecord record = read_record(file.get());
  return record.exit ? *record.exit : end_lost_job(record.tree.value_or(TreeIdentity{}));
}

/// No daemon will ever look for another intent's job, so it must not go on running either.
Result<> move_aside(const fs::path& folder, const JobRecord& record) {
  ask_to_stop(record);
  GRID_TRY(await_exit(folder));
  const fs::path aside = folder / ("earlier-" + hex(random_bytes(4)));
  GRID_TRY(make_folder(aside));
  for (const char* name : {input_name, name_of(Channel::out), name_of(Channel::err), record_name}) {
    if (::rename((folder / name).c_str(), (aside / name).c_str()) != 0 && errno != ENOENT) {
      return system_failure("move aside " + (folder / name).string());
    }
  }
  return {};
}

Result<Fd> open_input(const fs::path& folder, const JobSpec& spec) {
  GRID_TRY(replace_file(folder / input_name, spec.program.input));
  if (spec.terminal.empty()) return open_file(folder / input_name, O_RDONLY);
  Fd terminal = GRID_TRY(open_file(spec.terminal, O_RDWR | O_NOCTTY));
  if (::isatty(terminal.get()) == 1) return terminal;
  return bad_input("no_terminal", spec.terminal.string() + " is not a terminal");
}

Result<SupervisorFiles> create_files(const fs::path& folder, const std::string& token,
                                     const JobSpec& spec) {
  SupervisorFiles files;
  files.lock = GRID_TRY(open_locked(folder / lock_name, O_RDWR | O_CREAT, LOCK_EX));
  files.input = GRID_TRY(open_input(folder, spec));
  files.out = GRID_TRY(open_file(folder / name_of(Channel::out), O_WRONLY | O_CREAT | O_TRUNC));
  files.err = GRID_TRY(open_file(folder / name_of(Channel::err), O_WRONLY | O_CREAT | O_TRUNC));
  // The supervisor syncs it before the job starts. Until then, whatever it holds means "not
  // started".
  GRID_TRY(replace_file(folder / record_name, blank_record(token)));
  files.record = GRID_TRY(open_file(folder / record_name, O_WRONLY));
  // Were the record or the folder forgotten in a power cut, the job would run again.
  ::fsync(GRID_TRY(open_file(folder, O_RDONLY)).get());
  ::fsync(GRID_TRY(open_file(folder / "..", O_RDONLY)).get());
  return files;
}

Result<> hand_over(const fs::path& folder, const std::string& token, const JobSpec& spec) {
  Fd gate = GRID_TRY(pass_gate(folder, LOCK_EX));
  const JobRecord record = GRID_TRY(record_in(folder));
  if (record.tree && record.token == token) return {};
  if (record.tree) GRID_TRY(move_aside(folder, record));

  SupervisorFiles files = GRID_TRY(create_files(folder, token, spec));
  files.gate = std::move(gate);
  const bool stopped = read_file(folder / early_stop_name) == token;
  Order order{.spec = spec, .detached = true, .stopped = stopped};
  if (!spec.trip.empty()) order.spec.program.folder = folder;
  return run_supervisor(folder, order, files);
}

Time modified_at(const fs::path& path) {
  std::error_code missing;
  const auto time = fs::last_write_time(path, missing);
  return missing ? Time{} : std::chrono::floor<Duration>(std::chrono::file_clock::to_sys(time));
}

}  // namespace

bool LocalJob::was_started() const {
  const Result<Fd> gate = pass_gate(folder_, LOCK_SH);
  return holds(folder_, token_);
}

Result<> LocalJob::start(const JobSpec& spec) const {
  if (was_started()) return {};
  GRID_TRY(check_program(spec.program));
  GRID_TRY(make_folder(folder_));
  GRID_TRY(hand_over(folder_, token_, spec));
  if (was_started()) return {};
  return failed("no_supervisor", "the supervisor ended before it took the job",
                "check that the disk has room, and restart the daemon if Grid was updated");
}

bool LocalJob::awaits_turn() const {
  const JobRecord record = record_in(folder_).value_or(JobRecord{});
  return record.token == token_ && record.tree && record.tree->program.pid == 0 && !record.exit;
}

std::string LocalJob::hindrance() const {
  return read_file(folder_ / courier::hindrance_name).value_or("");
}

Result<> LocalJob::bring_work_home() const {
  const Result<Fd> call = os::socket_in(folder_, SOCK_STREAM, ::connect);
  if (!call) return {};  // It runs here, or has ended.
  await_readable({call->get()}, instant_after(std::chrono::minutes(2)));
  char answer = 0;
  if (::recv(call->get(), &answer, 1, MSG_DONTWAIT) == 1) return {};
  return failed("work_not_home", "the work could not be fetched from the runner",
                "carry on: it is fetched again by itself");
}

void LocalJob::stop() const {
  if (!make_folder(folder_)) return;
  const Result<Fd> gate = pass_gate(folder_, LOCK_SH);
  const Result<JobRecord> record = record_in(folder_);
  if (record && record->tree && record->token == token_) {
    ask_to_stop(*record);
  } else {
    std::ignore = replace_file(folder_ / early_stop_name, token_);
  }
}

JobExit LocalJob::wait() const {
  if (!was_started()) return {.how = JobExit::How::not_started, .problem = "it was never started"};
  const Result<JobExit> exit = await_exit(folder_);
  if (exit) return *exit;
  // It can no longer be watched, so it must not run on.
  JobExit lost =
      end_lost_job(record_in(folder_).value_or(JobRecord{}).tree.value_or(TreeIdentity{}));
  lost.problem = exit.error().message;
  return lost;
}

std::string LocalJob::input() const {
  return holds(folder_, token_) ? read_file(folder_ / input_name).value_or("") : "";
}

std::string LocalJob::read(Channel channel, std::uint64_t& cursor) const {
  std::error_code missing;
  const bool is_empty = cursor == 0 && fs::is_empty(folder_ / name_of(channel), missing);
  if (is_empty || (cursor == 0 && !holds(folder_, token_))) return {};
  const Result<Fd> file = open_file(folder_ / name_of(channel), O_RDONLY);
  return file ? read_output(file->get(), channel, cursor) : "";
}

Time LocalJob::last_output() const {
  if (!holds(folder_, token_)) return {};
  return std::max(modified_at(folder_ / name_of(Channel::out)),
                  modified_at(folder_ / name_of(Channel::err)));
}

bool LocalJob::on_output(const std::function<void()>& callback) const {
  if (watch_ == nullptr) return false;
  if (callback) return watch_->on_write(folder_, callback);
  watch_->forget(folder_);
  return true;
}

void end_job_in(const fs::path& folder) {
  const Result<JobRecord> record = record_in(folder);
  if (!record || !record->tree) return;
  ask_to_stop(*record);
  std::ignore = await_exit(folder);
}

}  // namespace grid
