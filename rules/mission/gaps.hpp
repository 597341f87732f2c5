#pragma once
// In a pipeline, work whose repairs are spent goes back to the planner, a few times at most.

#include "rules/card/due.hpp"

namespace grid::rules {

/// Of the card in hand, be it the masterplan or a subcard.
bool may_escalate_gaps(Turn& turn);

/// For a subcard that has escalated its gaps.
Due await_gap_plan(Turn& turn);
/// For a masterplan in Doing: a round of gap planning, if one is under way or called for.
Due plan_gaps(Turn& turn);
/// The new subcards take the place of the one that failed.
void take_gap_plan(Turn& turn, const ReportFacts& report);

}  // namespace grid::rules
