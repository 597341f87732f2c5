#pragma once
// Masterplans and their subcards. All of these are about the card in hand, be it either.

#include "rules/card/due.hpp"

namespace grid::rules {

std::vector<CardId> open_subcards(Turn& turn);
/// Its masterplan, or else itself.
const Card& head_of(Turn& turn);

/// Links the card and its masterplan both ways, and checks nothing.
void adopt(Turn& turn, CardId parent);
/// 0 is none. Unless `keep_type`, the card becomes a subcard, or stops being one.
Result<> set_parent(Turn& turn, CardId parent, bool keep_type);
/// Refuses a card whose type, links and options do not fit each other.
Result<> check_family(Turn& turn);
Result<> check_family_move(Turn& turn, Stage to);

/// For the masterplan in hand, in its project.
CardId file_subcard(Turn& turn, CardFiled filed);
std::vector<CardId> file_subcards(Turn& turn, const std::vector<PlannedSubcard>& planned);
/// They take the place of those from an earlier plan that have not begun.
void file_planned_subcards(Turn& turn, const std::vector<PlannedSubcard>& planned);

/// Nothing if the card is free to go on.
Due wait_for_family(Turn& turn);
/// What this event of one of them means for the others.
void keep_family_together(Turn& turn, const Event& event);

}  // namespace grid::rules
