#include "cli/client/daemon.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "effects/platform/paths.hpp"
#include "effects/platform/processes.hpp"
#include "effects/platform/sockets.hpp"
#include "events/schema/common.codec.hpp"

namespace grid::cli {
namespace {

using namespace std::chrono_literals;

constexpr Duration start_limit = 30s;
constexpr Duration supervised_limit = 5s;
constexpr Duration connect_interval = 20ms;
constexpr Duration launch_interval = 200ms;
constexpr int most_killed_launches = 5;

bool is_readable_within(const Fd& fd, Duration limit) {
  pollfd watched{.fd = fd.get(), .events = POLLIN};
  return ::poll(&watched, 1, static_cast<int>(limit.count())) > 0;
}

/// With `end` as its standard input or output, and none of this process's ignored or blocked
/// signals. In a session of its own, a closed terminal cannot end it half-way.
Result<pid_t> spawn_gridd(std::vector<std::string> arguments, const Fd& end, int stream) {
  std::string program = gridd_program();
  std::vector<char*> argv = {program.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  const int other = stream == STDIN_FILENO ? STDOUT_FILENO : STDIN_FILENO;
  ::posix_spawn_file_actions_addopen(&actions, other, "/dev/null", O_RDWR, 0);
  ::posix_spawn_file_actions_adddup2(&actions, end.get(), stream);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t signals;
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

  std::signal(SIGCHLD, SIG_DFL);  // Were it ignored, the exit status would be thrown away.
  pid_t pid = 0;
  const int problem = ::posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem == 0) return pid;
  return failed("daemon_missing",
                "cannot start " + program + ": " + std::generic_category().message(problem),
                "gridd belongs in the same folder as gridctl; install Grid again");
}

Failure launch_failure(int exit_status, std::string_view printed) {
  const Failure unexplained = failed(
      "daemon_failed", "the daemon did not start (exit status " + std::to_string(exit_status) + ")",
      "to see why, run it yourself: " + gridd_program().string());
  if (exit_status != static_cast<int>(StartStatus::failed)) return unexplained;
  try {
    const auto error = decode<Error>(printed);
    return error.message.empty() ? unexplained : Failure(error);
  } catch (const std::exception&) {
    return unexplained;
  }
}

/// Runs `gridd --detach`. Nothing if a signal ended it.
Result<std::optional<StartStatus>> launch(const Patience& patience) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure("start the daemon");
  const Fd output(ends[0]);
  const pid_t pid = GRID_TRY(spawn_gridd({"--detach"}, Fd(ends[1]), STDOUT_FILENO));

  while (!is_readable_within(output, patience_interval)) {
    if (!patience()) return abandoned();
  }
  const std::string printed = read_all(output.get()).value_or("");
  int ending = 0;
  while (::waitpid(pid, &ending, 0) < 0) {
    if (errno != EINTR) return system_failure("start the daemon");
  }
  if (!WIFEXITED(ending)) return std::nullopt;

  const auto status = static_cast<StartStatus>(WEXITSTATUS(ending));
  const bool is_expected = status == StartStatus::serving || status == StartStatus::supervised ||
                           status == StartStatus::already_running;
  if (!is_expected) return launch_failure(WEXITSTATUS(ending), printed);
  return status;
}

bool is_absent(const Result<Fd>& socket) {
  return !socket && socket.error().code == not_running_code;
}

Result<Fd> reach_within(const Home& home, Duration limit, const Patience& patience) {
  const auto deadline = Clock::now() + limit;
  while (true) {
    Result<Fd> socket = reach_daemon(home);
    if (!is_absent(socket) || Clock::now() >= deadline) return socket;
    if (!patience()) return abandoned();
    std::this_thread::sleep_for(connect_interval);
  }
}

Result<Fd> reach_from_a_run(const Home& home, const Patience& patience) {
  Result<Fd> socket = reach_within(home, supervised_limit, patience);
  if (!is_absent(socket)) return socket;
  return failed(std::string(not_running_code),
                "the daemon is not running, and a run never starts it: it would end with the run",
                "carry on and try again later; a person starts it with: gridctl server start");
}

}  // namespace

fs::path gridd_program() {
  return os::program_folder() / "gridd";
}

Failure abandoned() {
  return failed(std::string(abandoned_code), "gave up waiting for the daemon");
}

Result<Fd> reach_daemon(const Home& home) {
  Result<Fd> socket = os::connect_to_daemon(home);
  if (socket) return socket;
  // Starting another would not help a caller who is kept from the one that may be there.
  if (errno == EACCES || errno == EPERM) {
    return failed("daemon_unreachable", socket.error().message,
                  "check that you own " + home.folder().string() +
                      ", and that no sandbox keeps this process from it");
  }
  return failed(std::string(not_running_code), "the daemon is not running",
                "start it with: gridctl server start");
}

Result<Fd> reach_or_start_daemon(const Home& home, const Patience& patience) {
  const auto deadline = Clock::now() + start_limit;
  Result<Fd> socket = reach_daemon(home);
  if (is_absent(socket) && is_there(home.mark())) return reach_from_a_run(home, patience);
  for (int killed = 0; is_absent(socket);) {
    if (Clock::now() >= deadline || killed == most_killed_launches) {
      return failed("daemon_unreachable", "the daemon does not come up",
                    "its own messages are in " + home.daemon().string());
    }
    const std::optional<StartStatus> status = GRID_TRY(launch(patience));
    if (status == StartStatus::supervised) return reach_from_a_run(home, patience);
    if (!status) ++killed;
    socket = reach_within(home, launch_interval, patience);
  }
  return socket;
}

Result<Fd> await_daemon(const Home& home) {
  return reach_within(home, start_limit, endless_patience);
}

OfflineDaemon::~OfflineDaemon() {
  while (pid_ != 0 && ::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Result<Fd> OfflineDaemon::start(const fs::path& export_file) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return system_failure("start gridd");
  }
  Fd socket(ends[0]);
  std::vector<std::string> arguments = {"--offline"};
  if (!export_file.empty()) arguments.push_back(export_file);
  pid_ = GRID_TRY(spawn_gridd(std::move(arguments), Fd(ends[1]), STDIN_FILENO));
  return socket;
}

ProcessWatch::ProcessWatch(std::uint32_t pid)
    : pid_(static_cast<int>(pid)), handle_(os::watch_end(pid_)) {}

bool ProcessWatch::await_end(Duration limit) const {
  const auto deadline = Clock::now() + limit;
  while (Clock::now() < deadline) {
    // There is no handle for a process that had already gone, nor where pidfds are forbidden.
    if (!handle_ && ::kill(pid_, 0) != 0) return true;
    if (is_readable_within(handle_, connect_interval)) return true;
  }
  return false;
}

}  // namespace grid::cli
