#pragma once

#include <string>

#include "rules/state/decision.hpp"

namespace grid::rules {

/// For a card of a masterplan across projects: where its work has landed, and where it has not.
/// Empty unless there is some of each.
std::string describe_half_landed(Decision& decision);

}  // namespace grid::rules
