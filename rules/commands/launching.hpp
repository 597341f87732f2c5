#pragma once

#include "rules/state/decision.hpp"

namespace grid::rules {

/// Makes the card that is about to be filed the mission's.
void describe_mission(const Launch& launch, CardFiled& filed);

}  // namespace grid::rules
