#pragma once
// Ending a card's work for now: at a person's word, after a grace, or at a mission's last hour.

#include "rules/card/due.hpp"

namespace grid::rules {

bool is_stopped(const Card& card);
/// It is stopped, or will be once its grace is over.
bool is_told_to_stop(const Card& card);
/// Of the mission in hand. Its last hour stops whichever of its cards is at work then.
bool has_stopped(Turn& turn);

/// The checkpoint at which the card in hand must stop now, if its time is over.
std::optional<CheckpointOpened> overdue(Turn& turn);
/// When that will next be so, as far as is known; no time if never.
Time time_to_stop(Turn& turn);
/// Ends what the card is doing, and waits there.
void stop_at(Turn& turn, const CheckpointOpened& checkpoint);

}  // namespace grid::rules
