#include "cli/commands/server.hpp"

#include <fmt/core.h>

#include "cli/client/daemon.hpp"
#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/reports.hpp"

namespace grid::cli {
namespace {

/// A daemon that is absent is no failure here, and is not started.
Result<ServerStatus> ask_if_running(Context& context, Ask ask) {
  auto status = context.client.call<ServerStatus>(std::move(ask), {.if_absent = IfAbsent::fail});
  if (!status && status.error().code == not_running_code) return ServerStatus{};
  return status;
}

Exit print_status(Context& context, const ServerStatus& status) {
  return context.answer(status, render_server(status));
}

}  // namespace

Result<Exit> start_server(Context& context) {
  return print_status(context, GRID_TRY(context.client.call<ServerStatus>(ServerStatusRequest{})));
}

Result<Exit> show_server(Context& context) {
  return print_status(context, GRID_TRY(ask_if_running(context, ServerStatusRequest{})));
}

Result<ServerStatus> stop_daemon(Context& context, const ServerStopRequest& request) {
  // Asked first, so that the process is known even if the reply to the stop is lost.
  const ServerStatus before = GRID_TRY(ask_if_running(context, ServerStatusRequest{}));
  if (!before.running) return before;

  const ProcessWatch daemon(before.pid);
  const auto stopping = ask_if_running(context, request);
  if (!stopping && stopping.error().code != stopping_code) return Failure(stopping.error());
  if (daemon.await_end(daemon_stop_limit)) return before;
  return failed("daemon_stuck",
                fmt::format("the daemon (pid {}) was told to stop and is still there", before.pid),
                fmt::format("ending it loses nothing: kill -9 {}", before.pid));
}

Result<Exit> stop_server(Context& context) {
  const bool stop_runs = context.arguments.is_on("stop-runs");
  const ServerStatus before = GRID_TRY(stop_daemon(context, {stop_runs}));
  if (context.json || !before.running) return print_status(context, {});

  context.console.print("The daemon has stopped.\n");
  if (!stop_runs && before.live_runs > 0) {
    context.console.print(fmt::format("It left {} going, for the next daemon to adopt.\n",
                                      counted(before.live_runs, "run")));
  }
  return Exit::done;
}

}  // namespace grid::cli
