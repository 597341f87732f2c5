#include "cli/commands/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace grid::cli {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

InterruptCatcher::InterruptCatcher() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  ::sigaction(SIGINT, &action, nullptr);
}

InterruptCatcher::~InterruptCatcher() {
  std::signal(SIGINT, SIG_DFL);
}

bool take_interrupt() {
  return interrupted.exchange(false);
}

}  // namespace grid::cli
