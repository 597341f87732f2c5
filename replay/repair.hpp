#pragma once

#include "events/files.hpp"
#include "events/outlet.hpp"
#include "events/schema/rpc.hpp"

namespace grid::replay {

/// Puts the longest sound prefix of a damaged log in its place, keeps the damaged one beside it,
/// and records that. A log that is whole, or of a newer format, is not touched. The caller holds
/// the workspace's lock.
Result<Repair> repair(const fs::path& folder, const Author& author, const Outlet& outlet);

}  // namespace grid::replay
