#pragma once
// What a mission is likely to cost, going by those before it.

#include "events/schema/rpc.hpp"
#include "rules/world.hpp"

namespace grid::rules {

/// For each route, from the missions that were done on it in the project, or else in any. 0 is all.
std::vector<Estimate> estimates_for(const World& world, ProjectId project,
                                    const std::vector<Route>& routes);

}  // namespace grid::rules
