#pragma once
// Where a mission's policy gives a run more effort, or a stronger model, than the table does.

#include "rules/turn.hpp"

namespace grid::rules {

/// Sets the model, the effort and the reason for them.
void equip(const Card& card, const Account& account, RunStarted& run);

/// Before `repair` is given: if it is about the same failure as the last, the executor may get
/// more.
void recover_capability(Turn& turn, const FeedbackGiven& repair);

}  // namespace grid::rules
