// Opening a card's worktree, which most steps begin with.

#include "effects/steps/worktree.hpp"
#include <fmt/core.h>
#include "effects/git/inspect.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/steps/check/unwanted.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/upkeep/leftovers.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Result<git::Opened> open_first(StepContext& step, const git::Worktree& tree) {
  const git::Repo& repo = step.repo();
  const rules::Card& card = step.card();
  if (step.intent().step == 1) GRID_TRY(start_afresh(step));
  const std::string base = GRID_TRY(git::newest_base(repo, GRID_TRY(fresh_bases(step)), ""));
  if (card.reverts && !GRID_TRY(git::holds(repo, base, card.reverts->landed))) {
    return failed("not_on_base",
                  fmt::format("{} does not hold {}, which is to be reverted", step.target(),
                              short_commit(card.reverts->landed)),
                  "pull it, then retry");
  }
  const bool is_fork = card.origin && !card.origin->commit.empty();
  if (is_fork && tree.mode == WorkspaceMode::base) {
    return failed("no_branch", "a fork starts at an earlier commit, so it needs a branch",
                  "move it to inbox, and give it another workspace mode");
  }
  const BaseMerged first =
      is_fork ? BaseMerged{card.origin->commit} : GRID_TRY(with_blockers_work(step, base));
  const std::string& start = first.commit;
  git::Opened opened = GRID_TRY(step.writing([&] {
    return tree.is_users() ? git::enter_checkout(repo, tree, step.target(), start)
                           : git::open_worktree(repo, tree, step.target(), start);
  }));
  if (!first.stacked_on.empty() && opened.base == start) step.facts.base_merged = first;
  if (is_fork) opened.base = GRID_TRY(git::merge_base(repo, base, start));
  return opened;
}

Result<git::Opened> open_kept_branch(StepContext& step, const git::Worktree& tree) {
  const rules::Card& card = step.card();
  return step.writing([&]() -> Result<git::Opened> {
    GRID_TRY(git::take_branch_back(step.repo(), tree.owner, card.kept_branch,
                                   card.progress.verification->base));
    return git::open_worktree(step.repo(), tree, step.target());
  });
}

/// It may be a person's edit that goes, so they are told where it is.
Result<> discard_changes(StepContext& step, const git::Worktree& tree, const std::string& commit) {
  const std::string label = fmt::format("before-step-{}", step.intent().step);
  const auto discarded = GRID_TRY(
      step.writing([&] { return git::discard_changes(step.repo(), tree, commit, label); }));
  if (!discarded) return {};
  step.warn(fmt::format(
      "The worktree had changes before the checks that are no part of the work: {}. They were "
      "taken out, and are kept in {}.",
      shorten(join(discarded->paths, ", "), 300), short_commit(discarded->saved)));
  return {};
}

}  // namespace

Result<git::Worktree> open_worktree(StepContext& step) {
  const git::Repo& repo = step.repo();
  git::Worktree tree = step.worktree();
  GRID_TRY(make_folder(step.workspace().home.worktrees()));
  const auto& known = step.card().tree;
  git::Opened opened{tree.branch};
  const bool is_to_land = !known && step.card().progress.was_done && !step.card().branch().empty();
  if (is_to_land) {
    opened = GRID_TRY(open_kept_branch(step, tree));
  } else if (!known) {
    opened = GRID_TRY(open_first(step, tree));
  } else if (tree.is_users()) {
    opened.tip = GRID_TRY(git::branch_tip(repo, tree.branch));
    GRID_TRY(step.writing([&] { return git::pin(repo, tree.owner, opened.tip); }));
  } else {
    opened = GRID_TRY(step.writing([&] { return git::open_worktree(repo, tree, step.target()); }));
  }
  step.facts.worktree =
      known ? known->place : WorktreeReady{"", tree.path, opened.base, tree.mode, step.target()};
  step.facts.worktree->branch = tree.branch = opened.branch;
  if (is_to_land) step.facts.worktree->tip = step.card().progress.verification->commit;
  step.facts.tip = opened.tip;
  GRID_TRY(git::note_named(repo, tree, named_paths(step.workspace(), step.world(), step.card())));
  return tree;
}

Result<> move_to_landed(StepContext& step, const git::Worktree& tree, const std::string& landed) {
  const git::Repo& repo = step.repo();
  if (tree.is_users()) {
    // Where that is no fast-forward, or the user's files are in the way, it stays as approved.
    GRID_TRY(step.writing([&] { return git::catch_up(repo, tree.branch, landed); }));
    step.facts.tip = GRID_TRY(git::branch_tip(repo, tree.branch));
    return {};
  }
  if (step.facts.tip != landed && step.facts.tip == step.card().tree->tip) {
    // Only what a person has added is worth a warning, and not that a merge differs from its
    // parent.
    GRID_TRY(discard_changes(step, tree, step.facts.tip));
    GRID_TRY(step.writing([&] { return git::discard_changes(repo, tree, landed, "approved"); }));
  } else {
    GRID_TRY(discard_changes(step, tree, landed));
  }
  step.facts.tip = landed;
  return {};
}

void close_scratch(StepContext& step, const fs::path& folder) {
  const Result<> closed = step.writing([&] { return git::close_scratch(step.repo(), folder); });
  if (!closed && !step.facts.obstacle)
    step.warn("A scratch worktree was left behind:", closed.error().message);
}

}  // namespace grid
