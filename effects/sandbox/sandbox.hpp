#pragma once
// The sandbox, made by bubblewrap. Inside it all is read-only but for what `confine` says, and
// Grid's workspaces are empty but for the cards and the daemon's socket.

#include "effects/agents/agent.hpp"
#include "events/home.hpp"

namespace grid::sandbox {

struct Bounds {
  Home home;
  bool may_write_folder = true;  // The program's own.
  /// Also writable, like package caches and a temporary folder that goes with the program.
  std::vector<fs::path> writable;
  /// Can be read, also where they lie in a place that is hidden, and never written.
  std::vector<fs::path> readable;
};

/// `program`, changed to run inside. bubblewrap is looked for on the PATH in `daemon`. Fails, with
/// the code "no_sandbox", unless this very sandbox has just been seen to start.
Result<Program> confine(Program program, const Bounds& bounds, const Environment& daemon);

/// Whether any sandbox can start on this machine.
Result<> check_machine(const Environment& daemon);

/// For the daemon, once it listens. A sandbox is shown a folder with nothing but a second name of
/// the socket, so that it reaches each new daemon and sees none of their files.
Result<> open_door(const Home& home);

/// Whether this process is in one of that workspace, from where no supervisor can be seen.
bool is_inside(const Home& home);

}  // namespace grid::sandbox
