#include "effects/process/command.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using namespace std::chrono_literals;

/// Gathers the start of what comes through a pipe.
struct Capture {
  Fd pipe;
  std::string text;
  bool truncated = false;

  /// Takes what is there now, but no more than the largest pipe holds.
  void take() {
    std::array<char, 16 * limits::kib> buffer;
    for (std::size_t taken = 0; pipe && taken < limits::mib; taken += buffer.size()) {
      const ssize_t size = ::read(pipe.get(), buffer.data(), buffer.size());
      if (size == 0) pipe = Fd();
      if (size <= 0) return;
      const std::size_t room = limits::output_bytes - text.size();
      text.append(buffer.data(), std::min(static_cast<std::size_t>(size), room));
      truncated = truncated || static_cast<std::size_t>(size) > room;
    }
  }
};

/// Leaves the child unreaped, so that the number of its group stays its own.
bool has_ended(pid_t child) {
  siginfo_t info{};
  const int result = ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT);
  return result != 0 || info.si_pid != 0;
}

/// Waits for the child rather than for its pipes, which a daemon that it started may keep open.
bool capture_until_end(pid_t child, Capture& out, Capture& err, Duration span) {
  const Instant limit = instant_after(span);
  const Fd end = os::watch_end(child);
  while (true) {
    const bool ended = has_ended(child);
    out.take();
    err.take();
    if (ended || has_passed(limit)) return ended;
    await_readable({end.get(), out.pipe.get(), err.pipe.get()}, end ? limit : instant_after(5ms));
  }
}

bool is_executable(const fs::path& path) {
  return is_file(path) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

Result<Finished> run_to_end(const Program& program) {
  const Fd input = GRID_TRY(os::memory_file(program.input));
  os::Pipe out_pipe = GRID_TRY(os::make_pipe());
  os::Pipe err_pipe = GRID_TRY(os::make_pipe());
  const pid_t child =
      GRID_TRY(start_child(program, input.get(), out_pipe.write.get(), err_pipe.write.get()));
  out_pipe.write = Fd();
  err_pipe.write = Fd();

  Capture out{std::move(out_pipe.read)};
  Capture err{std::move(err_pipe.read)};
  const bool timed_out = !capture_until_end(child, out, err, program.deadline);
  if (timed_out) {
    ::kill(-child, SIGTERM);  // git removes its lock files on this one.
    capture_until_end(child, out, err, 2s);
    ::kill(-child, SIGKILL);
  }
  return Finished{.status = reap(child),
                  .timed_out = timed_out,
                  .out = std::move(out.text),
                  .err = std::move(err.text),
                  .truncated = out.truncated || err.truncated};
}

std::optional<fs::path> find_program(std::string_view name, std::string_view path) {
  if (name.find('/') != std::string_view::npos) {
    return is_executable(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  for (const std::string_view folder : split(path, ':')) {
    // A relative entry would let a worktree supply its own git or agent.
    if (!folder.starts_with('/')) continue;
    fs::path candidate = fs::path(folder) / name;
    if (is_executable(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace grid
