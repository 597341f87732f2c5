#pragma once
// What fake agents and fake checks come back with.

#include "effects/context/effects.hpp"
#include "rules/state/world.hpp"
#include "tests/simulator/fakes/dice.hpp"

namespace grid::test {

/// Stores `body` as a card's text.
CardText text_of(std::string_view body, Blobs& blobs);

/// The EndRun of the card's live run, if it reports. `trouble` is how many in a hundred have
/// something the matter with them.
Proposal any_report(const rules::Card& card, const std::vector<rules::ProjectEntry>& projects,
                    Dice& dice, std::size_t trouble);

/// What the recognizer finds at `commit`.
Evidence any_evidence(const std::string& commit, Dice& dice, std::size_t trouble);

/// One that such a step can really meet.
Obstacle any_obstacle(StepKind kind, Dice& dice);

}  // namespace grid::test
