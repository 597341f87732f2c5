#pragma once
// Approved work that no longer merges. Cards that clash in a file are repaired in turn, each on top
// of the last, or all but one would only conflict again.

#include "rules/stages/due.hpp"
#include "rules/state/decision.hpp"

namespace grid::rules {

/// For the current card, whose delivery has met one.
void take_conflict(Decision& decision, const EndStep& ended);

/// For a card whose base is about to be merged in.
std::optional<Hold> hold_for_earlier_conflicts(Decision& decision);

}  // namespace grid::rules
