#pragma once

#include "rules/turn.hpp"

namespace grid::rules {

/// Makes the card that is about to be filed the mission's.
Result<> describe_mission(Turn& turn, const Launch& launch, CardFiled& filed);

}  // namespace grid::rules
