#pragma once
// Masterplans and their subcards. All of these are about the current card, be it either.

#include "rules/stages/due.hpp"

namespace grid::rules {

/// 0 is none. Unless `keep_type`, the card becomes a subcard, or stops being one.
Result<> set_parent(Decision& decision, CardId parent, bool keep_type);
/// Refuses a card whose type, links and options do not fit each other.
Result<> check_family(Decision& decision);
Result<> check_family_move(Decision& decision, Stage to);

/// Nothing if the card is free to go on.
Due wait_for_family(Decision& decision);
/// The open cards that stop and go on with it: a masterplan's subcards, a subcard's attempts.
std::vector<CardId> open_dependants(Decision& decision);

/// What this event of one of them means for the others.
void update_family(Decision& decision, const Event& event);

}  // namespace grid::rules
