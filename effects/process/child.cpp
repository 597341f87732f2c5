#include "effects/process/child.hpp"

#include <poll.h>
#include <sys/file.h>
#include <sys/wait.h>

#include <algorithm>
#include <limits>

#include "effects/platform/processes.hpp"

namespace grid {
namespace {

bool has_null_byte(std::string_view text) {
  return text.find('\0') != std::string_view::npos;
}

Result<fs::path> locate(const Program& program) {
  const std::string& name = program.argv.front();
  if (name.find('/') != std::string::npos) return fs::path(name);

  const auto path = program.environment.find("PATH");
  const bool has_path = path != program.environment.end();
  if (auto found = find_program(name, has_path ? path->second : "/usr/local/bin:/usr/bin:/bin")) {
    return *found;
  }
  return failed("program_not_found", "cannot start " + name + ": it is not on PATH",
                "install it, or add its folder to PATH");
}

}  // namespace

Instant instant_after(Duration span) {
  constexpr Duration century = std::chrono::years(100);
  return std::chrono::steady_clock::now() + std::clamp(span, Duration::zero(), century);
}

bool has_passed(Instant instant) {
  return std::chrono::steady_clock::now() >= instant;
}

void await_readable(const std::vector<int>& descriptors, Instant limit) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = POLLIN});
  const auto left = std::chrono::ceil<Duration>(limit - std::chrono::steady_clock::now()).count();
  const auto timeout = std::clamp<Duration::rep>(left, 0, std::numeric_limits<int>::max());
  ::poll(watched.data(), watched.size(), static_cast<int>(timeout));
}

Result<> check_program(const Program& program) {
  if (program.argv.empty() || program.argv.front().empty()) {
    return bad_input("bad_command", "the command is empty", "name a program to run");
  }
  bool unfit = has_null_byte(program.folder.native()) ||
               std::any_of(program.argv.begin(), program.argv.end(), has_null_byte);
  for (const auto& [name, value] : program.environment) {
    unfit = unfit || has_null_byte(name) || has_null_byte(value);
  }
  if (!unfit) return {};
  return bad_input("bad_command", "a command's arguments or variables hold a null byte",
                   "remove it");
}

Result<pid_t> start_child(const Program& program, int input, int out, int err) {
  GRID_TRY(check_program(program));
  if (!program.folder.empty() && !is_folder(program.folder)) {
    return failed("no_folder", "cannot start " + program.argv.front() + ": there is no folder " +
                                   program.folder.string());
  }
  return os::spawn(GRID_TRY(locate(program)), program, {input, out, err});
}

int exit_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int reap(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return EXIT_FAILURE;
  }
  return exit_status(status);
}

bool take_lock(int file, int mode) {
  while (::flock(file, mode) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

Result<Fd> open_locked(const fs::path& path, int flags, int mode) {
  Fd file = GRID_TRY(open_file(path, flags));
  if (!take_lock(file.get(), mode)) return system_failure("lock " + path.string());
  return file;
}

}  // namespace grid
