#pragma once
// The bounds of each route, and the way up from one that is too small. Of the card in hand.

#include "rules/turn.hpp"

namespace grid::rules {

std::uint32_t most_repairs(const Card& card);

/// Why the plan is more than the card's route, or one of its subcards, may hold. Empty if it fits.
std::string oversize(const Card& card, const ReportFacts& plan);

/// The card is a mission with a route above its own.
bool may_outgrow(const Card& card);
/// Promotes it, or stops if its route is pinned or its policy does not allow the next.
void outgrow(Turn& turn, Role role, Note why);
/// One route up, with its work and policy kept.
Result<> promote(Turn& turn, const Note& why);

}  // namespace grid::rules
