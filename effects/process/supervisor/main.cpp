// grid-supervisor: runs one job, keeps its output and its result, and leaves no process behind.

#include <unistd.h>

#include "effects/process/supervisor/supervisor.hpp"

int main(int argc, char** /*argv*/) {
  using namespace grid;
  const auto order = decode_order(argc == 2 ? read_all(STDIN_FILENO).value_or("") : "");
  if (!order) {
    write_all(STDERR_FILENO, describe(order.error()) + "\n");
    return EXIT_FAILURE;
  }
  if (order->detached) {
    const pid_t successor = ::fork();
    if (successor != 0) return successor > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  return supervise(*order, SupervisorFiles::inherited()) ? EXIT_SUCCESS : EXIT_FAILURE;
}
