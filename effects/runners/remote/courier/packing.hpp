#pragma once
// What goes to a worker before a job starts, and where that which comes back may go.

#include "effects/runners/remote/link/files.hpp"

namespace grid::remote {

/// A bundle of the commits that the worker lacks, if there are any.
Result<> send_commits(Link& link, const RemoteOrder& order, const WorkerGreeting& worker);
/// The files that the tree has beyond its commit.
Result<> send_tree_files(Link& link, const RemoteOrder& order);
Result<> send_cargo(Link& link, const RemoteOrder& order);

/// Refuses any path that the job could not have written, had it run in the sandbox here.
Result<Destination> way_home(const RemoteOrder& order, const fs::path& path);
inline constexpr Allowance homeward{.bytes = 512 * limits::mib, .files = 100'000};

}  // namespace grid::remote
