// The end of a card's worktree.

#include <fmt/core.h>
#include "effects/context/confinement.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/retiring.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// As after a pull, git leaves a submodule's files alone. The next `commit -a` would move it back.
void warn_of_lagging_submodules(StepContext& step) {
  const auto& delivered = step.card().progress.delivered;
  if (!delivered) return;
  const auto lagging = git::lagging_submodules(step.repo(), delivered->base, delivered->landed);
  if (!lagging || lagging->empty()) return;
  step.warn(fmt::format(
      "The work has moved a submodule, and your checkout has yet to follow: {}. Run `git submodule "
      "update --init --recursive` there.",
      printable(list_some(*lagging))));
}

}  // namespace

Result<> clean_up(StepContext& step) {
  GRID_TRY(stop_server(step));
  if (is_there(step.throwaway())) close_scratch(step, step.throwaway());
  const git::Worktree tree = step.worktree();
  const git::Closed closed = GRID_TRY(step.writing(
      [&] { return git::close_worktree(step.repo(), tree, step.intent().keep_branch); }));
  if (tree.mode == WorkspaceMode::base && !step.intent().keep_branch)
    GRID_TRY(undo_on_base(step, tree));
  // The pins keep the work just as well, until the next try.
  std::ignore = step.writing([&] { return git::retire_refs(step.repo(), tree.owner); });
  warn_of_lagging_submodules(step);
  remove_homes(step.workspace(), step.card().id);
  if (const fs::path folder = git::left_out_folder(tree.path); !tree.is_users() && is_there(folder))
    step.warn(
        fmt::format("The files that were left out of the commits are in {}.", folder.string()));
  step.facts.removed = {closed.saved, closed.branch_kept};
  return {};
}

}  // namespace grid
