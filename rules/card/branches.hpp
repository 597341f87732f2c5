#pragma once

#include "events/error.hpp"
#include "rules/card/card.hpp"

namespace grid::rules {

/// Whether a person's `branch pr` pushes the card's branch. False if it has a pull request that
/// only approved work may go into. It is asked beforehand, since a push cannot be taken back.
Result<bool> is_offered_by_hand(const Card& card);

}  // namespace grid::rules
