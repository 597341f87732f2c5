#pragma once
// Whether a run may start. Every run passes here, so nothing is spent without these bounds.

#include "rules/stages/due.hpp"

namespace grid::rules {

/// The first step of a run of `role`: the worktree, the run itself, or what stands in its way.
Due admit(Decision& decision, Role role);

/// The step that prepares the worktree, where no run is about to follow.
Due admit_tree(Decision& decision);

std::uint32_t runs_left_today(Decision& decision);

StepStarted next_step(const Card& card, StepKind kind, std::string commit = {});

}  // namespace grid::rules
