#pragma once
// A masterplan across projects. In each other project a subcard has the branch on which the parts
// there land, and has that proved and delivered. All of these are about the current card.

#include "rules/stages/due.hpp"
#include "rules/state/decision.hpp"

namespace grid::rules {

/// Why a planner may not give a subcard that project, in words for it. Empty if it may.
std::string why_not_project(Decision& decision, const std::string& name);

/// For a part: the card on whose branch it is to land. Null if that has yet to be filed.
const Card* branch_card_for(Decision& decision);

/// For such a part.
void file_project_branch(Decision& decision);

/// For a project's branch: parts have been planned for it since it was done with the last.
bool has_new_parts(Decision& decision);

/// For the same, as long as it waits for its parts.
Due gather_parts(Decision& decision);

/// Nothing is delivered until all projects have passed, and then in the order of the blockers.
std::optional<Hold> hold_for_other_projects(Decision& decision);

/// The card and its projects' branches, each after those that it follows.
std::vector<CardId> in_order_of_landing(Decision& decision);

/// For a masterplan that would close now.
Due wait_for_project_branches(Decision& decision);

}  // namespace grid::rules
