// gridd: the daemon of one workspace.

#include <fmt/core.h>
#include <malloc.h>

#include <csignal>
#include <thread>

#include "actors/server/rpc_server.hpp"
#include "actors/server/startup.hpp"
#include "effects/process/environment.hpp"
#include "replay/fold.hpp"

namespace grid::actors {
namespace {

constexpr std::string_view usage = R"(Usage: gridd [--detach | --version]

Runs the daemon of the workspace that GRID_HOME and GRID_WORKSPACE name. gridctl
starts it when it is needed, so this is for a service manager, or to watch it.

  --detach   go to the background, and return once it accepts calls

Example:
  GRID_WORKSPACE=work gridd
)";

void on_a_new_thread(std::function<void()> work) {
  std::thread(std::move(work)).detach();
}

[[noreturn]] void run(Startup startup) {
  const Home home = startup.require(Home::from_environment());
  if (is_part_of_a_run(home)) {
    startup.fail(
        refused("supervised", "a run cannot start the daemon, which would end with it").value(),
        StartStatus::supervised);
  }
  startup.claim(home);
  std::signal(SIGPIPE, SIG_IGN);
  ::mallopt(M_ARENA_MAX, 2);  // Or each passing thread would leave a heap of its own behind.

  const auto log = startup.require(store::Log::open(home.log()));
  replay::Recorder recorder(*log, startup.require(replay::fold(*log)));
  Environment environment = own_environment();
  SettingsFiles settings(home, environment.contains("HOME") ? environment["HOME"] : "/");
  const Site site{home, log->workspace_id(), environment, settings, blob_reader(*log)};
  const auto outside = make_outside(site);
  const Services services{*log, recorder, *outside, now, on_a_new_thread};
  const Engine engine(services);
  Desk desk(engine, *log, site);

  Fd listener = startup.require(listen_as_daemon(home));
  desk.read_settings();  // Before any run starts under limits that have changed since.
  engine.begin();
  startup.serving();
  serve_rpc(std::move(listener), desk, services);
}

}  // namespace
}  // namespace grid::actors

int main(int argc, char** argv) {
  using namespace grid::actors;
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (argc == 1) run(Startup());
  if (option == "--detach") run(Startup::detach());
  if (option == "--version") {
    fmt::print("gridd {}\n", grid::grid_version());
    return 0;
  }
  const bool wants_help = option == "--help" || option == "-h";
  fmt::print(wants_help ? stdout : stderr, "{}", usage);
  return wants_help ? 0 : 2;
}
