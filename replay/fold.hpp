#pragma once

#include "rules/world.hpp"
#include "store/log.hpp"

namespace grid::replay {

/// The state after all of the log. This is the whole of crash recovery.
Result<rules::World> fold(const store::Log& log);

}  // namespace grid::replay
