#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/app.hpp"

namespace {

/// Otherwise the daemon's socket could take the number of a closed stream, and be printed to.
void open_standard_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

}  // namespace

int main(int argc, char** argv) {
  open_standard_streams();
  // A lost daemon must not end the process. The console sees to a lost reader.
  std::signal(SIGPIPE, SIG_IGN);
  grid::cli::Console console(STDOUT_FILENO, STDERR_FILENO);
  return static_cast<int>(grid::cli::run_gridctl({argv + 1, argv + argc}, console));
}
