// grid-supervisor: runs one job, keeps its output and its result, and leaves no process behind.
// As the program of such a job, it is also the client of an ACP agent, mounts a sandbox's layers,
// watches a sandbox or is its proxy, and gives a program its terminal, or is the courier to a
// runner. Started by git, it stands in for a hook, and in a worker it attends to a courier.

#include <unistd.h>

#include "effects/agents/acp/client.hpp"
#include "effects/process/layers.hpp"
#include "effects/process/stand_in.hpp"
#include "effects/process/supervisor/supervisor.hpp"
#include "effects/process/terminal.hpp"
#include "effects/runners/remote/courier/courier.hpp"
#include "effects/runners/remote/worker/attendant.hpp"
#include "effects/sandbox/network/proxy/proxy.hpp"

int main(int argc, char** argv) {
  using namespace grid;
  if (const char* folder = std::getenv(stand_in_variable))
    return stand_in(folder, {argv, argv + argc});
  if (argc > 2 && argv[1] == network::proxy_mode) network::run_proxy({argv + 2, argv + argc});
  if (argc > 2 && argv[1] == network::watch_mode) network::run_watched({argv + 2, argv + argc});
  if (argc > 3 && argv[1] == acp::client_mode)
    return acp::run_client(argv[2], {argv + 3, argv + argc});
  if (argc > 3 && argv[1] == layers_mode) return run_under_layers({argv + 2, argv + argc});
  if (argc > 2 && argv[1] == foreground_mode) return run_in_the_foreground({argv + 2, argv + argc});
  if (argc == 3 && argv[1] == remote::courier_mode) remote::run_courier();
  if (argc == 3 && argv[1] == remote::attendant_mode) remote::run_attendant();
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
