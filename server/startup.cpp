#include "server/startup.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "effects/process/ancestry.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "events/schema/common.codec.hpp"
#include "events/support/limits.hpp"

namespace grid::server {
namespace {

/// The daemon says one byte, its StartStatus, and then any error.
[[noreturn]] void pass_on(const Fd& daemon) {
  std::string said = read_all(daemon.get()).value_or("");
  if (said.empty()) {
    said = static_cast<char>(StartStatus::failed) +
           encode(failed("daemon_died", "the daemon ended while it was starting",
                         "see daemon/messages.log in the workspace's folder")
                      .value());
  }
  write_all(STDOUT_FILENO, std::string_view(said).substr(1));
  std::_Exit(said.front());
}

void leave_the_caller() {
  ::setsid();
  std::error_code ignored;
  fs::current_path("/", ignored);
  const Fd nowhere(::open("/dev/null", O_RDWR));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::dup2(nowhere.get(), stream);
}

void keep_messages(const fs::path& path) {
  std::error_code missing;
  const bool is_long = fs::file_size(path, missing) > limits::mib;
  if (const auto file = open_file(path, O_WRONLY | O_CREAT | O_APPEND | (is_long ? O_TRUNC : 0))) {
    ::dup2(file->get(), STDERR_FILENO);
  }
}

}  // namespace

Startup Startup::detach() {
  ::closefrom(STDERR_FILENO + 1);
  Startup startup;
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    startup.fail(system_failure("start the daemon").value());
  const Fd from_daemon(ends[0]);
  startup.starter_ = Fd(ends[1]);
  if (::fork() != 0) {
    ::close(startup.starter_.release());
    pass_on(from_daemon);
  }
  return startup;
}

Result<Fd> lock_workspace(const Home& home) {
  if (auto made = make_folder(home.daemon()); !made) {
    if (made.error().hint.empty())
      made.error().hint = "set GRID_HOME to a folder that you can write";
    return Failure(made.error());
  }
  // RocksDB's own lock is lost as soon as anything in this process opens and closes its file.
  Fd lock = GRID_TRY(open_file(home.daemon() / "lock", O_RDWR | O_CREAT));
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  return refused("already_running", "a daemon is already running for " + home.folder().string(),
                 "see `gridctl server status`");
}

void Startup::claim(const Home& home) {
  if (starter_) leave_the_caller();
  Result<Fd> lock = lock_workspace(home);
  if (!lock && lock.error().code == "already_running")
    fail(lock.error(), StartStatus::already_running);
  lock_ = require(std::move(lock));
  if (starter_) keep_messages(home.daemon() / "messages.log");
}

void Startup::serving() {
  if (!starter_) return;
  write_all(starter_.get(), std::string(1, static_cast<char>(StartStatus::serving)));
  ::close(starter_.release());
}

void Startup::fail(const Error& error, StartStatus status) {
  if (starter_) {
    write_all(starter_.get(), static_cast<char>(status) + encode(error));
  } else {
    complain("gridd: " + describe(error));
  }
  constexpr int exit_damaged = 5;
  std::_Exit(error.kind == ErrorKind::damaged ? exit_damaged : static_cast<int>(status));
}

bool is_part_of_a_run(const Home& home) {
  if (is_there(home.mark())) return true;
  const auto place = supervised_place(::getpid(), home.folder());
  return place && place->has_value();
}

}  // namespace grid::server
