#pragma once
// How much proof a card's work owes.

#include "rules/card/card.hpp"

namespace grid::rules {

/// `head` is the card's masterplan, or else the card itself.
ProofDemand proof_demand(const Card& card, const Card& head);

/// Whether a goal, by its opening words, changes no behaviour.
bool sounds_like_a_chore(std::string_view title);

}  // namespace grid::rules
