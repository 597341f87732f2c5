#pragma once
// Cards that wait for other cards. All of these are about the card in hand.

#include "rules/card/due.hpp"

namespace grid::rules {

/// Refuses a cycle, and prints it.
Result<> set_blockers(Turn& turn, const std::vector<CardId>& blockers);
/// A masterplan waits for its subcards, so those links count too.
Result<> refuse_cycle(Turn& turn);

std::vector<CardId> open_blockers(Turn& turn);
/// Those that were closed without being done, or deleted, and that no person has waived.
std::vector<CardId> undone_blockers(Turn& turn);
void waive_undone_blockers(Turn& turn);

Result<> refuse_while_blocked(Turn& turn);
/// Nothing if the card is free to go on.
Due wait_for_blockers(Turn& turn);

/// "3 (Add a cart), 4 (Pay)"
std::string name_cards(Turn& turn, const std::vector<CardId>& cards);

}  // namespace grid::rules
