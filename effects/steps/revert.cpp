// Undoing a card's commits.

#include <fmt/core.h>
#include "effects/git/inspect.hpp"
#include "effects/git/undoing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

std::vector<git::Owner> owners_of(const WorkspaceContext& workspace, const rules::Card& card) {
  std::vector<git::Owner> owners;
  for (const CardId id : card.family()) owners.push_back({workspace.workspace_id, id});
  return owners;
}

std::string name_commits(git::Commits commits) {
  for (std::string& commit : commits) commit = short_commit(commit);
  return shorten(join(commits, " "), 600);
}

std::string others_stay(const git::Commits& others) {
  return fmt::format("These commits lack the card's trailer and may be yours, so they stay: {}.",
                     name_commits(others));
}

}  // namespace

Result<> make_reversal(StepContext& step, const git::Worktree& tree) {
  const git::Repo& repo = step.repo();
  const Reversal& reversal = *step.card().reverts;
  const rules::Card& undone = *step.world().card(reversal.card);
  git::Commits commits;
  if (undone.settings().workspace_mode == WorkspaceMode::base) {
    git::Authorship found = GRID_TRY(git::sort_by_owner(repo, owners_of(step.workspace(), undone),
                                                        reversal.base, reversal.approved));
    if (!found.others.empty()) step.warn(others_stay(found.others));
    commits = std::move(found.own);
  } else {
    commits = {GRID_TRY(git::as_one_commit(repo, reversal.base, reversal.landed))};
  }
  return step.writing([&]() -> Result<> {
    // An earlier try may have stopped half way.
    if (!tree.is_users())
      GRID_TRY(git::discard_changes(repo, tree, step.facts.tip, "before-revert"));
    const auto conflicts = GRID_TRY(git::revert_in(repo, tree.path, commits));
    if (!conflicts.empty()) {
      step.warn(fmt::format("Later commits conflict with the revert in {}.",
                            shorten(join(conflicts, ", "), 300)));
    }
    step.facts.tip = GRID_TRY(git::save_work(repo, tree, step.card().title));
    if (!tree.is_users()) GRID_TRY(git::open_worktree(repo, tree, step.target()));  // Submodules.
    return {};
  });
}

Result<> undo_on_base(StepContext& step, const git::Worktree& tree) {
  const git::Repo& repo = step.repo();
  const rules::Card& card = step.card();
  const git::MergeOrder order = merge_order(step, "revert", "Revert: " + card.title);
  const auto reverting = step.once("reverting", [&]() -> Result<std::string> {
    const git::Authorship found =
        GRID_TRY(git::sort_by_owner(repo, owners_of(step.workspace(), card), card.tree->place.base,
                                    GRID_TRY(git::branch_tip(repo, tree.branch))));
    if (!found.others.empty()) step.warn(others_stay(found.others));
    if (found.own.empty()) return "";
    const git::Candidate candidate =
        GRID_TRY(step.writing([&] { return git::make_reversal(repo, order, found.own); }));
    if (candidate.commit.empty()) {
      step.warn(fmt::format(
          "The work stays on {}, since later commits build on it in {}. Undo it with `git revert "
          "{}`.",
          tree.branch, shorten(join(candidate.conflicts, ", "), 300), name_commits(found.own)));
    }
    return candidate.commit;
  });
  close_scratch(step, order.scratch);
  const std::string commit = GRID_TRY(reverting);
  if (commit.empty()) return {};
  const git::Landing landing =
      GRID_TRY(step.writing([&] { return git::catch_up(repo, tree.branch, commit); }));
  if (landing.how == git::Landing::How::landed) return {};
  return refused("checkout_busy", landing.why + " " + landing.complaint, "clear that, then retry");
}

}  // namespace grid
