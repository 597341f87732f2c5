#pragma once

#include "rules/turn.hpp"

namespace grid::rules {

/// Ideas and definitions stay in Inbox.
Result<> refuse_to_start(const Card& card);

/// The move that closes a card whose work is finished.
CardMoved closing_as_done(const Card& card, Note reason);

}  // namespace grid::rules
