#pragma once

#include "events/home.hpp"
#include "events/schema/rpc.hpp"
#include "events/support/outlet.hpp"
#include "store/log.hpp"

namespace grid::replay {

/// Makes the folder `wanted`, which must be empty or not be there, a workspace with the log up to
/// `last` or later, the keys and the settings. The copy is verified and durable, or else is not
/// there at all.
Result<Backup> back_up(const store::Log& log, Seq last, const Home& home, const fs::path& wanted,
                       const Outlet& outlet);

/// Removes what a daemon that was killed had copied so far. No backup may be under way.
void discard_unfinished_backups(const Home& home);

}  // namespace grid::replay
