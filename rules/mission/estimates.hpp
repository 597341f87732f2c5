#pragma once
// What a mission is likely to cost, going by those before it.

#include "events/schema/rpc.hpp"
#include "rules/world.hpp"

namespace grid::rules {

/// From the missions that were done on that route in the project, or else in any. 0 is all of them.
Estimate estimate_for(const World& world, ProjectId project, Route route);

}  // namespace grid::rules
