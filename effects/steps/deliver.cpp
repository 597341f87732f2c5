// Delivering the approved commit as a branch, and what that shares with merging it.

#include <fmt/core.h>

#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {

Result<bool> branch_has_moved(StepContext& step) {
  const git::Worktree tree = GRID_TRY(open_worktree(step));
  if (!tree.is_users()) GRID_TRY(git::require_self_contained(step.repo(), tree.path));
  if (step.facts.tip == step.intent().commit) return false;
  step.report(Obstacle::branch_moved,
              {fmt::format("{} has moved since it was approved.", tree.branch)});
  return true;
}

git::MergeOrder merge_order(StepContext& step, const std::string& name, std::string subject) {
  const auto set_up = [&step, name](const std::string& commit) {
    // The tree is new each time, so the job of an earlier try has set up another.
    return step.commands.set_up({name + "-" + hex(random_bytes(4)), step.scratch(name), commit});
  };
  return {.owner = step.worktree().owner,
          .step = step.intent().step,
          .target = step.target(),
          .approved = step.intent().commit,
          .subject = std::move(subject),
          .scratch = step.scratch(name),
          .set_up = set_up};
}

Result<> deliver(StepContext& step) {
  if (step.settings().delivery != Delivery::branch) return push_branch(step);
  if (GRID_TRY(branch_has_moved(step))) return {};
  step.facts.delivered =
      WorkDelivered{Delivery::branch, step.facts.worktree->branch, step.intent().commit,
                    step.card().progress.verification->base, step.intent().commit};
  return {};
}

}  // namespace grid
