#include "effects/runners/remote/courier/connection.hpp"

#include <unistd.h>

#include <csignal>

#include "effects/platform/machine.hpp"
#include "effects/platform/paths.hpp"
#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "effects/process/handover.hpp"
#include "effects/runners/remote/hosts/kinds.hpp"
#include "effects/runners/remote/worker/attendant.hpp"
#include "effects/sandbox/network/proxy/sockets.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

constexpr int other_processor = 98;
constexpr int no_attendant = 99;

constexpr const char* start_script = R"sh([ -x "$1" ] || exit 99; exec "$@")sh";
/// A broken connection looks like the end of the input, so the size is checked.
constexpr const char* install_script = R"sh([ "$(uname -m)" = "$3" ] || { uname -m; exit 98; }
mkdir -p "${1%/*}" && cat >"$1.$$" && [ "$(wc -c <"$1.$$")" -eq "$2" ] &&
  chmod +x "$1.$$" && mv "$1.$$" "$1")sh";

std::string attendant_in(const WorkerSpec& worker) {
  return fs::path(worker.programs) / supervisor_name;
}

void limit_waits_on(const Fd& socket) {
  const timeval limit{.tv_sec = std::chrono::ceil<std::chrono::seconds>(longest_silence).count()};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    ::setsockopt(socket.get(), SOL_SOCKET, option, &limit, sizeof limit);
}

}  // namespace

Result<> install_attendant(const Host& host, const WorkerSpec& worker) {
  std::string own = GRID_TRY(read_file(os::own_program()));
  Program copy = host.program_for({"sh", "-c", install_script, "sh", attendant_in(worker),
                                   std::to_string(own.size()), os::processor()});
  copy.input = std::move(own);
  copy.deadline = std::chrono::minutes(10);
  const Finished copied = GRID_TRY(run_to_end(copy));
  if (copied.ok()) return {};
  if (copied.status != other_processor) return failed(broken_code, complaint_in(copied));
  return failed("other_processor",
                "its processor is " + shorten(one_line(valid_utf8(copied.out)), 20) +
                    ", and this Grid is built for " + os::processor(),
                "use a runner and an image of that kind");
}

Result<std::unique_ptr<Connection>> Connection::open(const Host& host, const WorkerSpec& worker) {
  auto [from_worker, its_output] = GRID_TRY(network::open_channel());
  auto [to_worker, its_input] = GRID_TRY(network::open_channel());
  limit_waits_on(from_worker);
  limit_waits_on(to_worker);
  os::Pipe errors = GRID_TRY(os::make_pipe());
  const Program attend = host.program_for({"sh", "-c", start_script, "sh", attendant_in(worker),
                                           std::string(attendant_mode), "courier"});
  const pid_t child =
      GRID_TRY(start_child(attend, its_input.get(), its_output.get(), errors.write.get()));
  return std::make_unique<Connection>(
      child, std::make_shared<Link>(std::move(from_worker), std::move(to_worker)),
      std::move(errors.read));
}

Connection::~Connection() {
  if (child_ == 0) return;
  ::kill(-child_, SIGKILL);
  reap(child_);
}

Finished Connection::close() {
  if (const Fd end = os::watch_end(child_))
    await_readable({end.get()}, instant_after(std::chrono::seconds(3)));
  ::kill(-child_, SIGKILL);
  Finished finished{.status = reap(std::exchange(child_, 0)),
                    .err = std::string(piece_bytes, '\0')};
  const ssize_t size = ::read(errors_.get(), finished.err.data(), finished.err.size());
  finished.err.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  return finished;
}

bool Connection::lacks_attendant(const Finished& finished) {
  return finished.status == no_attendant;
}

}  // namespace grid::remote
