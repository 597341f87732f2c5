// gridd: the daemon of one workspace.

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "actors/workers.hpp"
#include "effects/platform/memory.hpp"
#include "effects/platform/paths.hpp"
#include "effects/platform/sockets.hpp"
#include "effects/process/environment.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "replay/backup.hpp"
#include "server/backend.hpp"
#include "server/card_file_log.hpp"
#include "server/http/board_server.hpp"
#include "server/offline.hpp"
#include "server/rpc/rpc_server.hpp"
#include "server/startup.hpp"

namespace grid::server {
namespace {

constexpr std::string_view usage = R"(Usage: gridd [--detach | --offline [EXPORT] | --version]

Runs the daemon of the workspace that GRID_HOME and GRID_WORKSPACE name. gridctl
starts it when it is needed, so this is for a service manager, or to watch it.

  --detach   go to the background, and return once it accepts calls
  --offline  serve one client on standard input, with no workspace open; gridctl
             uses this to check or replay an export, and to repair a log

Example:
  GRID_WORKSPACE=work gridd
)";

/// Before the daemon leaves the folder that it was started in.
DaemonOrigin origin_of_daemon(bool is_on_purpose) {
  // A user's units start in the home folder, which may be a project.
  if (value_of(own_environment(), "SYSTEMD_EXEC_PID") == std::to_string(::getpid())) return {};
  std::error_code removed;
  return {is_on_purpose, git::find_root(fs::current_path(removed)).value_or("")};
}

/// Starts this program again as it was started, with no wait for the threads that are stuck. The
/// workspace's lock and all sockets close on the way.
[[noreturn]] void start_over(const DaemonOrigin& origin) {
  complain("the log cannot get over a failed write, so the daemon restarts; nothing is lost");
  std::error_code none;
  fs::current_path(origin.repository, none);
  const fs::path program = os::program_folder() / "gridd";
  ::execl(program.c_str(), program.c_str(), origin.is_on_purpose ? nullptr : "--detach", nullptr);
  complain(describe(system_failure("start " + program.string()).value()));
  std::_Exit(static_cast<int>(StartStatus::failed));
}

[[noreturn]] void run(Startup startup, const DaemonOrigin& origin) {
  const Home home = startup.require(Home::from_environment());
  if (is_part_of_a_run(home)) {
    startup.fail(
        refused("supervised", "a run cannot start the daemon, which would end with it").value(),
        StartStatus::supervised);
  }
  startup.claim(home);
  std::signal(SIGPIPE, SIG_IGN);
  os::share_heaps();
  replay::discard_unfinished_backups(home);

  const auto backend = startup.require(Backend::open(home, Tense::present));
  backend->workspace.environments->set_origin(origin);
  actors::on_a_worker([&] {
    backend->log->await_stall();
    start_over(origin);
  });
  Fd listener = startup.require(os::listen_as_daemon(home));
  if (const auto shared = sandbox::share_sockets(home); !shared) complain(describe(shared.error()));
  backend->dispatcher
      .read_settings();  // Before any run starts under limits that have changed since.
  backend->notifier.resume(backend->engine.look());
  backend->views.resume(backend->engine.look());
  backend->files.connect(log_for_card_files(backend->dispatcher, backend->engine, *backend->log));
  backend->engine.begin();
  http::BoardServer board(backend->dispatcher, home);
  backend->dispatcher.set_board_opener(std::bind_front(&http::BoardServer::open, &board));
  board.resume();
  startup.serving();
  serve_rpc(std::move(listener), std::bind_front(&Dispatcher::serve, &backend->dispatcher));
}

}  // namespace
}  // namespace grid::server

int main(int argc, char** argv) {
  using namespace grid::server;
  const std::string_view option = argc >= 2 ? argv[1] : "";
  if (option == "--offline" && argc <= 3) serve_offline(argc == 3 ? argv[2] : "");
  if (argc == 1) run(Startup(), origin_of_daemon(/*is_on_purpose=*/true));
  if (option == "--detach" && argc == 2)
    run(Startup::detach(), origin_of_daemon(/*is_on_purpose=*/false));
  if (option == "--version") {
    fmt::print("gridd {}\n", grid::grid_version());
    return 0;
  }
  const bool wants_help = option == "--help" || option == "-h";
  fmt::print(wants_help ? stdout : stderr, "{}", usage);
  return wants_help ? 0 : 2;
}
