// Making a tree ready for a run: the card's own, or a throwaway one.

#include "effects/git/inspect.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"

namespace grid {
namespace {

Result<> merge_the_base(StepContext& step, const git::Worktree& tree) {
  const git::Repo& repo = step.repo();
  // Merging a second time would first commit the conflicts that the agent is meant to find.
  step.facts.tip = GRID_TRY(step.once("merged", [&]() -> Result<std::string> {
    const std::string base =
        GRID_TRY(git::newest_base(repo, GRID_TRY(fresh_bases(step)), step.facts.tip));
    return GRID_TRY(step.writing([&] { return git::merge_into(repo, tree, base); })).tip;
  }));
  return {};
}

}  // namespace

Result<> make_ready(StepContext& step) {
  const git::Worktree tree = GRID_TRY(open_worktree(step));
  const rules::Card& card = step.card();
  const rules::RoleState& executor = card.progress.of(Role::executor);
  const auto require_checkout = [&]() -> Result<> {
    if (!tree.is_users()) return {};
    const bool will_write = card.stage == Stage::doing && card.is_written_by(Role::executor);
    return will_write ? git::require_fit_to_write(step.repo(), tree)
                      : git::require_on_branch(step.repo(), tree);
  };
  GRID_TRY(require_checkout());
  const bool is_untouched = step.facts.tip == step.facts.worktree->base && !executor.conversation;
  if (card.reverts && is_untouched) GRID_TRY(make_reversal(step, tree));
  if (step.intent().merge_base) {
    GRID_TRY(merge_the_base(step, tree));
    GRID_TRY(require_checkout());  // A submodule may lag now.
  }
  if (card.stage == Stage::deliver && card.progress.delivered) {
    GRID_TRY(move_to_landed(step, tree, card.progress.delivered->landed));
  }
  // The user's checkout is set up as the user wants it.
  return tree.is_users() ? Result<>{} : step.commands.set_up({"work", tree.path, step.facts.tip});
}

Result<> make_throwaway(StepContext& step) {
  const Place place{"judged", step.throwaway(), step.intent().commit};
  GRID_TRY(step.renew_scratch("opened", place.folder, place.commit));
  return step.commands.set_up(place);
}

}  // namespace grid
