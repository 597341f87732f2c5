#pragma once
// The parts of a prompt that depend on the kind of card. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

/// The template for the card's live run.
std::string_view template_for(const rules::Card& card);

/// What this card asks of its live run beyond what any card does. May be empty.
Chapters assignment_of(const rules::Card& card, const Circumstances& around,
                       const BlobReader& read);

/// The other open cards, for a planner.
std::string related_cards(const rules::Card& card, const Circumstances& around);
/// Those whose work its worktree may lack.
std::string unmerged_work(const Circumstances& around);
/// The subcards that a masterplan has before it is planned.
std::string earlier_subcards(const Circumstances& around);

// For a masterplan across projects. Each is empty for any other card.

/// What a project's branch is made of.
Chapters parts_in_project(const rules::Card& card, const Circumstances& around,
                          const BlobReader& read);
std::string other_projects(const rules::Card& card, const Circumstances& around);
std::string work_elsewhere(const rules::Card& card);

}  // namespace grid
