// One attempt to land the approved commit.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/landing.hpp"
#include "effects/work/step.hpp"
#include "events/text.hpp"

namespace grid {

Result<bool> Step::branch_has_moved() {
  const git::Worktree tree = GRID_TRY(open_worktree());
  GRID_TRY(git::require_self_contained(bench_.repo(), tree.path));
  if (outcome_.tip == intent().commit) return false;
  report(Obstacle::branch_moved, {fmt::format("{} has moved since it was approved.", tree.branch)});
  return true;
}

/// Landing would bring back the commits that someone has taken off the base.
Result<bool> Step::base_was_rewritten() {
  const git::Repo& repo = bench_.repo();
  const rules::Card& card = bench_.card();
  const std::string& target = bench_.settings().base_ref;
  const std::string tip = GRID_TRY(git::branch_tip(repo, target));
  for (const std::string& base : {card.progress.verification->base, card.tree->place.base}) {
    if (GRID_TRY(git::holds(repo, tip, base))) continue;
    if (!GRID_TRY(git::holds(repo, intent().commit, base))) continue;  // It has been rebased.
    if (GRID_TRY(branch_has_moved())) return true;
    report(Obstacle::base_rewritten,
           {fmt::format("The work builds on {1}, which {0} no longer holds, and landing it would "
                        "bring that back. In {2}, run `git rebase --onto {0} {1}`; then retry.",
                        target, short_commit(base), card.tree->place.path)});
    return true;
  }
  return false;
}

/// Also where nothing was merged: the work may pass only by a file that git ignores.
Result<bool> Step::test_merge(const Place& place) {
  if (!bench_.settings().test_command) return true;
  GRID_TRY(
      bench_.writing([&] { return git::open_scratch(bench_.repo(), place.folder, place.commit); }));
  GRID_TRY(set_up(place));
  const Tested tested = GRID_TRY(run_tests(place));
  if (tested.result != TestResult::failed || intent().accepts_red) return true;
  const std::string where =
      place.commit == intent().commit
          ? "in a fresh checkout of the work, which has none of the files that git ignores"
          : fmt::format("once the work is merged with {}, which has moved on",
                        bench_.settings().base_ref);
  const std::string words = fmt::format("The tests fail {} ({}):", where, tested.last.ending);
  report(Obstacle::merged_tests_failed, blobs_.quote(words, tested.last.tail));
  return false;
}

Result<> Step::merge() {
  if (GRID_TRY(base_was_rewritten())) return {};
  const git::Repo& repo = bench_.repo();
  const git::MergeOrder order{.owner = bench_.worktree().owner,
                              .step = intent().step,
                              .target = bench_.settings().base_ref,
                              .approved = intent().commit,
                              .subject = "Merge: " + bench_.card().title,
                              .scratch = bench_.scratch("merge")};
  const git::Candidate candidate =
      GRID_TRY(bench_.writing([&] { return git::make_candidate(repo, order); }));
  if (candidate.commit.empty()) {
    report(Obstacle::merge_conflict, {fmt::format("The work conflicts with {} in {}.", order.target,
                                                  join(candidate.conflicts, ", "))});
    return {};
  }
  const Place place{"merged", order.scratch, candidate.commit};
  if (GRID_TRY(git::has_landed(repo, order.target, candidate))) {
    GRID_TRY(recall_commands(place));
  } else {
    if (!GRID_TRY(test_merge(place))) return {};
    if (GRID_TRY(branch_has_moved())) return {};
    if (stop_.stop_requested()) return failed("cancelled", "");
    const git::Landing landing =
        GRID_TRY(bench_.writing([&] { return git::land(repo, order.target, candidate); }));
    if (landing.how != git::Landing::How::landed) {
      const bool has_moved = landing.how == git::Landing::How::base_moved;
      report(has_moved ? Obstacle::base_moved : Obstacle::checkout_busy,
             blobs_.quote(landing.why, landing.complaint));
      return {};
    }
  }
  outcome_.delivered = {Delivery::merge, order.target, order.approved, candidate.base,
                        candidate.commit};
  return {};
}

Result<> Step::deliver() {
  if (bench_.settings().delivery == Delivery::branch) {
    if (GRID_TRY(branch_has_moved())) return {};
    outcome_.delivered = {Delivery::branch, outcome_.worktree->branch, intent().commit,
                          bench_.card().progress.verification->base, intent().commit};
    return {};
  }
  const Result<> merged = merge();
  const Result<> closed =
      bench_.writing([&] { return git::close_scratch(bench_.repo(), bench_.scratch("merge")); });
  if (!closed && !outcome_.obstacle) {
    outcome_.detail = blobs_.quote("A scratch worktree was left behind:", closed.error().message);
  }
  return merged;
}

}  // namespace grid
