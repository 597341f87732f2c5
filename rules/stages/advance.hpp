#pragma once
// A card's way through its stages: given its state, what is due.

#include "rules/stages/due.hpp"

namespace grid::rules {

Due due(Decision& decision);

/// Emits what is due until the card is busy or waits.
void advance(Decision& decision);

/// One that is about no card holds up all of its project's.
bool awaits_an_operation(Decision& decision, const Card& card);

}  // namespace grid::rules
