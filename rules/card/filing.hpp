#pragma once

#include "rules/turn.hpp"

namespace grid::rules {

Result<> check_title(const std::string& title);

/// Numbers and names a new card, and takes it in hand. With no text of its own, it has the one that
/// the command brings for it.
CardId file_card(Turn& turn, CardFiled filed);

/// Applies the flags of `card new` or `card edit` to the card in hand.
Result<> apply_changes(Turn& turn, const CardChanges& changes);
void attach(Turn& turn, const std::vector<Attachment>& attachments);

}  // namespace grid::rules
