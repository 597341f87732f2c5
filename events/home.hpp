#pragma once
// Where a workspace lives and how its daemon is reached: all that gridctl and gridd must agree on.

#include "events/support/files.hpp"

namespace grid {

/// A digest of the release and the schemas. gridctl restarts a daemon that has another.
std::uint32_t protocol();

/// Grid's release, such as "0.1.0".
std::string_view grid_version();

/// `gridd --detach` returns once the daemon accepts calls. Otherwise it prints an encoded Error.
enum class StartStatus {
  serving = 0,
  failed = 1,
  already_running = 10,  // Another daemon holds the workspace: it is starting, up or ending.
  supervised = 11,       // The caller is part of a run, with which a daemon would die.
};

struct Home {
  fs::path root;          // GRID_HOME
  std::string workspace;  // GRID_WORKSPACE

  /// From those variables and their defaults. Creates nothing.
  static Result<Home> from_environment();

  fs::path folder() const { return root / workspace; }
  fs::path config() const { return folder() / "config.json"; }
  fs::path cards() const { return folder() / "cards"; }
  fs::path log() const { return folder() / "log"; }
  fs::path keys() const { return folder() / "keys"; }
  fs::path runs() const { return folder() / "runs"; }
  fs::path worktrees() const { return folder() / "worktrees"; }
  /// A cache of what tests and checks came to.
  fs::path results() const { return folder() / "results"; }
  /// A cache of what projects' set-up made.
  fs::path warm() const { return folder() / "warm"; }
  /// What stands in for the user's home in each card's sandboxes.
  fs::path homes() const { return folder() / "homes"; }
  /// What is kept for each project: its settings, and its environment less any secret.
  fs::path projects() const { return folder() / "projects"; }
  /// A folder that it has only as a run sees it, in a sandbox or on a runner.
  fs::path mark() const { return folder() / "in-the-sandbox"; }
  /// The socket, locks and the daemon's own messages. Its owner's alone.
  fs::path daemon() const { return folder() / "daemon"; }
};

/// Of this process. Empty if it is not set.
std::string own_variable(const char* name);
Time now();
std::string random_bytes(std::size_t count);

}  // namespace grid
