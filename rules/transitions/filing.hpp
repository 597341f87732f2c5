#pragma once

#include "rules/state/decision.hpp"

namespace grid::rules {

Result<> check_title(const std::string& title);

/// Numbers and names a new card, and makes it the current one. With no text of its own, it has the
/// one that the command brings for it.
CardId file_card(Decision& decision, CardFiled filed);

void attach(Decision& decision, const std::vector<Attachment>& attachments);

/// Links the card and its masterplan both ways, and checks nothing.
void adopt(Decision& decision, CardId parent);

/// For the current masterplan, in its project unless it names another.
CardId file_subcard(Decision& decision, CardFiled filed);

std::vector<CardId> file_subcards(Decision& decision, const std::vector<PlannedSubcard>& planned);

/// They take the place of those from an earlier plan that have not begun.
void file_planned_subcards(Decision& decision, const std::vector<PlannedSubcard>& planned);

void file_forked_parts(Decision& decision, const std::vector<ForkedPart>& parts);

}  // namespace grid::rules
