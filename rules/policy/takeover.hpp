#pragma once
// A person takes the place of a card's agent, in its worktree.

#include "rules/state/world.hpp"

namespace grid::rules {

Result<> require_a_worktree(const Card& card);

/// The role whose conversation a person would go on with, if its agent can open that for them.
std::optional<Role> role_to_take_over(const Workspace& workspace, const Card& card);

/// A person is in that conversation now.
bool is_taken_over(const Workspace& workspace, const Card& card);

/// Whether it can be opened now.
Result<> permit_takeover(const Workspace& workspace, const Card& card);

/// Whether what a person leaves in the worktree can be checked as the card's work.
Result<> require_work_to_recheck(const Card& card);

}  // namespace grid::rules
