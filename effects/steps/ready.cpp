// Making a tree ready for a run: the card's own, or a throwaway one.

#include <fmt/core.h>
#include "effects/git/inspect.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/try_out.hpp"
#include "effects/steps/worktree.hpp"

namespace grid {

namespace {

/// What the card had before stays under its refs.
Result<> take_attempt(StepContext& step, const git::Worktree& tree) {
  const std::string label = fmt::format("before-step-{}", step.intent().step);
  const std::string& commit = step.intent().commit;
  GRID_TRY(step.once("attempt", [&]() -> Result<std::string> {
    GRID_TRY(step.writing([&] { return git::discard_changes(step.repo(), tree, commit, label); }));
    return "";
  }));
  step.facts.tip = commit;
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
  if (!step.intent().commit.empty()) GRID_TRY(take_attempt(step, tree));
  const bool is_untouched = step.facts.tip == step.facts.worktree->base && !executor.conversation;
  if (card.reverts && is_untouched) GRID_TRY(make_reversal(step, tree));
  if (rules::is_in_a_round(card) && card.stage <= Stage::doing)
    GRID_TRY(merge_the_head(step, tree));
  if (step.intent().merge_base && step.facts.head_conflicts.empty()) {
    GRID_TRY(merge_the_base(step, tree));
    GRID_TRY(require_checkout());  // A submodule may lag now.
  }
  if (card.stage == Stage::deliver && card.progress.delivered) {
    GRID_TRY(move_to_landed(step, tree, card.progress.delivered->landed));
  }
  // The user's checkout is set up as the user wants it.
  if (!tree.is_users()) GRID_TRY(step.commands.set_up({"work", tree.path, step.facts.tip}));
  if (step.intent().requires_commands) {
    GRID_TRY(require_commands(
        step, step.facts.base_merged ? step.facts.base_merged->commit : step.facts.worktree->base));
  }
  return step.commands.await_worker({"work", tree.path});
}

Result<> make_throwaway(StepContext& step) {
  const Place place{"judged", step.throwaway(), step.intent().commit};
  GRID_TRY(step.renew_scratch("opened", place.folder, place.commit));
  GRID_TRY(step.commands.set_up(place));
  return step.commands.await_worker(place);
}

}  // namespace grid
