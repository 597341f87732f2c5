#pragma once
// Ending a card's work for now: on request, after a grace period, or at a mission's deadline.

#include "rules/state/decision.hpp"

namespace grid::rules {

bool is_stopped(const Card& card);
/// It is stopped, or will be once its grace is over.
bool is_told_to_stop(const Card& card);

/// The checkpoint at which the current card must stop now, if its time is over.
std::optional<CheckpointOpened> overdue(Decision& decision);
/// When that will next be so, as far as is known; no time if never.
Time time_to_stop(Decision& decision);
/// Ends what the card is doing, and waits there.
void stop_at(Decision& decision, const CheckpointOpened& checkpoint);

/// On request. A run or a deployment may first go on for `grace`.
void stop(Decision& decision, Duration grace);

}  // namespace grid::rules
