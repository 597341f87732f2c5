#pragma once
// What a person can do about a card, and what that would deliver, override or discard.

#include "events/schema/rpc.hpp"
#include "rules/state/world.hpp"

namespace grid::rules {

/// All that the card's checkpoint takes, the likeliest first.
std::vector<AnswerView> answers_to(const World& world, const Card& waiting);

/// With its effect, if it has one that a person should know of beforehand.
AnswerView describe_answer(const World& world, const Card& card, AnswerView answer);

/// The same for a move that passes no gate. Empty if nothing is lost by it.
std::string effect_of_move(const World& world, const Card& card, Stage to);

}  // namespace grid::rules
