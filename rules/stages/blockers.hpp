#pragma once
// Cards that wait for other cards. All of these are about the current card.

#include "rules/stages/due.hpp"

namespace grid::rules {

/// Refuses a cycle, and prints it.
Result<> set_blockers(Decision& decision, const std::vector<CardId>& blockers);
/// A masterplan waits for its subcards, so those links count too.
Result<> refuse_cycle(Decision& decision);

std::vector<CardId> open_blockers(Decision& decision);
/// Those that were closed without being done, or deleted, and that no person has waived.
std::vector<CardId> undone_blockers(Decision& decision);
void waive_undone_blockers(Decision& decision);

Result<> refuse_while_blocked(Decision& decision);
/// Nothing if the card is free to go on.
Due wait_for_blockers(Decision& decision);

/// "3 (Add a cart), 4 (Pay)"
std::string name_cards(Decision& decision, const std::vector<CardId>& cards);

/// Whether a blocker's work may have landed since the card's checkpoint was opened.
bool blocker_has_gone_on(Decision& decision);

}  // namespace grid::rules
