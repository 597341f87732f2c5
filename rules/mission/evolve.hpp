#pragma once

#include "rules/card/card.hpp"

namespace grid::rules {

/// The part of a card's `evolve` that takes the events of missions. It passes over any other.
void evolve_mission(Card& card, const Record& record);

}  // namespace grid::rules
