#pragma once
// The parts of a prompt that depend on the kind of card. Private to this folder.

#include "effects/prompts/circumstances.hpp"
#include "events/note.hpp"

namespace grid {

/// The template for the card's live run.
std::string_view template_for(const rules::Card& card);

/// What this card asks of its live run beyond what any card does. May be empty.
std::string assignment_of(const rules::Card& card, const Circumstances& around,
                          const BlobReader& read);

/// The other open cards, for a planner.
std::string related_cards(const rules::Card& card, const Circumstances& around);
/// The subcards that a masterplan has before it is planned.
std::string earlier_subcards(const Circumstances& around);

/// The goal, which is all that comes before the plan, then only the sections that bind the work.
std::string essentials_of(std::string_view body);

}  // namespace grid
