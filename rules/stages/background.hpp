#pragma once
// A project's background missions take turns, the oldest first.

#include "rules/stages/due.hpp"

namespace grid::rules {

/// For the current card, as it is started or resumed. Only a background mission is ever queued.
void queue_if_no_room(Decision& decision);

/// Nothing is due unless the current card's mission is queued.
Due wait_in_queue(Decision& decision);

}  // namespace grid::rules
