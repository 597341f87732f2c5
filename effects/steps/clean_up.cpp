// The end of a card's worktree.

#include <fmt/core.h>
#include "effects/context/confinement.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"

namespace grid {

Result<> clean_up(StepContext& step) {
  GRID_TRY(stop_server(step));
  if (is_there(step.throwaway())) close_scratch(step, step.throwaway());
  const git::Worktree tree = step.worktree();
  const git::Closed closed = GRID_TRY(step.writing(
      [&] { return git::close_worktree(step.repo(), tree, step.intent().keep_branch); }));
  if (tree.mode == WorkspaceMode::base && !step.intent().keep_branch)
    GRID_TRY(undo_on_base(step, tree));
  remove_homes(step.workspace(), step.card().id);
  if (const fs::path folder = git::left_out_folder(tree.path); !tree.is_users() && is_there(folder))
    step.warn(
        fmt::format("The files that were left out of the commits are in {}.", folder.string()));
  step.facts.removed = {closed.saved, closed.branch_kept};
  return {};
}

}  // namespace grid
