#pragma once
// The sandbox, made by bubblewrap. Inside it are the system's folders, the user's toolchains, and
// what its bounds name.

#include "effects/agents/agent.hpp"
#include "effects/sandbox/network/network.hpp"
#include "events/home.hpp"

namespace grid::sandbox {

enum class Use { read, write };

struct Mount {
  fs::path path;
  Use use = Use::read;
  fs::path source;  // What shows at the path. Empty is what is there.
};

struct Bounds {
  Home home;
  /// Keeps what programs write to $HOME, to caches and to toolchains, for later ones that name it.
  fs::path own_home;
  fs::path checkout;  // The user's, which is hidden.
  fs::path tree;      // Shows in its place.
  /// Out of sight even where the folder that holds them shows.
  std::vector<fs::path> hidden;
  /// The program's own folder among them. At one path the last counts.
  std::vector<Mount> mounts;
  /// Files that must run or be read, with all that is installed along with them.
  std::vector<fs::path> programs;
  network::Reach reach;
};

/// Whether the sandbox is first started with nothing in it, which doubles its cost.
enum class Trial { none, first };

/// `program`, changed to run inside. bubblewrap is looked for on the PATH in `daemon`.
Result<Program> confine(Program program, const Bounds& bounds, const Environment& daemon,
                        Trial trial = Trial::none);

/// Fails, with the code "no_sandbox", if a confined program's standard error shows that it never
/// ran.
Result<> require_start(std::string_view errors);

/// Whether any sandbox can start on this machine.
Result<> check_machine(const Environment& daemon);

/// For the daemon, once it listens. A sandbox is shown a folder with nothing but a second name of
/// the socket, so that it reaches each new daemon and sees none of their files.
Result<> share_sockets(const Home& home);

}  // namespace grid::sandbox
