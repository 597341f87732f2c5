#pragma once
// What follows when the sandbox has kept something from a run or a step.

#include "rules/state/decision.hpp"

namespace grid::rules {

// Each records the refusals that are new to the card. If one explains a failure, which no repair
// would fix, the card stops for a person and the result is true. It stops only once for each: one
// who retries without allowing it says that the work has to do without.
bool stop_for_refusals(Decision& decision, const EndRun& ended, const std::string& account);
bool stop_for_refusals(Decision& decision, const EndStep& ended);

}  // namespace grid::rules
