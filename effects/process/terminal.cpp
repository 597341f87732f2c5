#include "effects/process/terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "effects/platform/paths.hpp"
#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "effects/process/handover.hpp"

namespace grid {
namespace {

constexpr int no_such_program = 127;  // As a shell says it.

[[noreturn]] void become_foreground(const std::vector<std::string>& command) {
  ::setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  ::tcsetpgrp(STDIN_FILENO, ::getpid());
  std::signal(SIGTTOU, SIG_DFL);
  ::execvp(command.front().c_str(), os::pointers_to(command).data());
  write_all(STDERR_FILENO, describe(system_failure("start " + command.front()).value()) + "\n");
  ::_exit(no_such_program);
}

}  // namespace

Program in_the_foreground(Program program) {
  program.argv.insert(program.argv.begin(),
                      {os::program_folder() / supervisor_name, std::string(foreground_mode)});
  return program;
}

int run_in_the_foreground(const std::vector<std::string>& command) {
  ::setsid();  // Outside a sandbox it has one already.
  ::ioctl(STDIN_FILENO, TIOCSCTTY, 0);
  const pid_t child = ::fork();
  if (child == 0) become_foreground(command);
  int status = 0;
  while (child > 0 && ::waitpid(child, &status, WUNTRACED) == child) {
    if (!WIFSTOPPED(status)) return exit_status(status);
    ::kill(-child, SIGCONT);  // After Ctrl+Z there is no shell to bring it back.
  }
  return no_such_program;
}

void await_hang_up(int terminal) {
  pollfd watched{.fd = terminal};
  while (::poll(&watched, 1, -1) < 0 && errno == EINTR) {
  }
}

}  // namespace grid
