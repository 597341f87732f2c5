#pragma once
// Taking up the work of an open pull request again. Each round costs runs, so they are counted.

#include "rules/state/decision.hpp"

namespace grid::rules {

/// It waits for its pull request. One that was closed meanwhile does not.
bool is_on_offer(const Card& card);

/// Sends the card back for what its pull request calls for, or else stops it for a person.
void take_concerns(Decision& decision, const std::vector<Concern>& concerns);

/// Has commits that others have pushed meanwhile merged in, and the work proved again.
void take_new_commits(Decision& decision);

/// For a person who sends the card back. Does nothing unless it is on offer.
void begin_round_by_hand(Decision& decision);

}  // namespace grid::rules
