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

Result<bool> Step::test_merge(const fs::path& scratch, const std::string& commit) {
  if (bench_.settings().test_command.empty()) return true;
  const Place place{"merged", scratch, commit};
  GRID_TRY(bench_.writing([&] { return git::open_scratch(bench_.repo(), scratch, commit); }));
  GRID_TRY(set_up(place));
  const Tested tested = GRID_TRY(run_tests(place));
  if (tested.result != TestResult::failed || intent().accepts_red) return true;
  const std::string words =
      fmt::format("The tests fail once the work is merged with {}, which has moved on ({}):",
                  bench_.settings().base_ref, tested.last.ending);
  report(Obstacle::merged_tests_failed, blobs_.quote(words, tested.last.tail));
  return false;
}

Result<> Step::merge() {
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
  if (!GRID_TRY(git::has_landed(repo, order.target, candidate))) {
    if (candidate.is_new_merge && !GRID_TRY(test_merge(order.scratch, candidate.commit))) return {};
    if (GRID_TRY(branch_has_moved())) return {};
    if (stop_.stop_requested()) return failed("cancelled", "");
    const git::Landing landing =
        GRID_TRY(bench_.writing([&] { return git::land(repo, order.target, candidate); }));
    if (landing.how != git::Landing::How::landed) {
      const bool has_moved = landing.how == git::Landing::How::base_moved;
      report(has_moved ? Obstacle::base_moved : Obstacle::checkout_busy, {landing.why});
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
