#pragma once

#include "events/schema/rpc.hpp"
#include "events/support/files.hpp"
#include "events/support/outlet.hpp"
#include "rules/state/world.hpp"

namespace grid::replay {

/// Moves into the folder `aside` whatever belongs to events that `kept` does not have. Last, and in
/// one durable step, it exchanges the damaged log for the repaired one, which is `aside`/log.
using SetAside = std::function<Result<>(const rules::World& kept, const fs::path& aside)>;

/// Puts the longest sound prefix of a damaged log in its place, keeps the damaged one beside it,
/// and records that. If events may be lost it also stops the cards that were on their way. A log
/// that is whole, or of a newer format, is not touched, and after a failure or a crash the damaged
/// one is still in place. The caller holds the workspace's lock.
Result<Repair> repair(const fs::path& folder, const Author& author, const SetAside& set_aside,
                      const Outlet& outlet);

/// The folders in a workspace's that repairs have left.
std::vector<fs::path> left_by_repairs(const fs::path& workspace);

}  // namespace grid::replay
