#pragma once
// Heartbeats, and what silence leads to.

#include "rules/turn.hpp"

namespace grid::rules {

/// When the card's live run has to be looked at again, if it stays as it is.
Time next_look(Turn& turn);

/// Records the prompt and the agent's own names for the run, where they are news.
void note_identity(Turn& turn, const ObserveRun& seen);

/// Refuses a report on a run that is not the card's live one.
Result<> require_live(const Card& card, RunId run);

}  // namespace grid::rules
