#pragma once
// Preconditions that several commands share.

#include "events/support/error.hpp"
#include "rules/state/card.hpp"

namespace grid::rules {

Failure no_such_card(CardId card);
Failure deleted_card(CardId card);

/// Ideas and definitions stay in Inbox.
Result<> refuse_to_start(const Card& card);

Result<> refuse_while_delivering(const Card& card);

/// For an inactive card whose worktree is not gone yet.
Failure cleanup_pending(const Card& card);

/// Refuses a report on a run that is not the card's live one.
Result<> require_live(const Card& card, RunId run);
/// An answer that was meant for one checkpoint must not settle the next.
Result<> require_checkpoint(const Card& card, std::uint32_t number);

/// Whether it, or its masterplan `head`, was turned down, with nothing delivered or asked to stay.
bool may_lose_its_work(const Card& card, const Card& head);

}  // namespace grid::rules
