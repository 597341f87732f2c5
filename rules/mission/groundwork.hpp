#pragma once
// What comes before a plan: the scout, the upscaler's directive, and a debugger's hypotheses.

#include "rules/card/due.hpp"

namespace grid::rules {

/// The first of those roles that still has to run on the card.
std::optional<Role> groundwork_role(const Card& card);
/// Nothing once the ground is laid.
Due lay_groundwork(Turn& turn);

void take_hypothesis(Turn& turn, const ReportFacts& report);

}  // namespace grid::rules
