#include "effects/work/step.hpp"

#include "effects/git/inspect.hpp"
#include "effects/work/leftovers.hpp"

namespace grid {
namespace {

std::pair<Obstacle, std::string> obstacle_of(const Error& error) {
  if (error.code == "cancelled") return {Obstacle::cancelled, "Stopped."};
  if (error.code == "setup_failed")
    return {Obstacle::setup_failed, "Setting up the worktree failed:"};
  if (error.code == "hook_refused")
    return {Obstacle::hook_refused, "A commit hook refused the work:"};
  return {Obstacle::fault, "Grid could not go on, and has kept the work:"};
}

}  // namespace

Proposal Step::perform() {
  outcome_.step = intent().step;
  Result<> done;
  try {
    await_guarded(bench_.repo().lock);
    bench_.clear_earlier_folders();
    done = perform_kind();
  } catch (const std::exception& bug) {
    done = failed("internal", bug.what());
  }
  if (!done) {
    auto [obstacle, words] = obstacle_of(done.error());
    report(obstacle, blobs_.quote(std::move(words), describe(done.error())));
  }
  const bool went_badly =
      outcome_.obstacle || (outcome_.evidence && !outcome_.evidence->findings.empty());
  const bool was_refused_room = !done && done.error().code == "disk_full";
  if (went_badly && !outcome_.delivered &&
      (bench_.has_met_a_full_disk([&] { return stop_.stop_requested(); }) || was_refused_room)) {
    report(Obstacle::disk_full, {"The disk was full."});
  }
  Proposal proposal{outcome_, std::move(blobs_)};
  if (outcome_.delivered) proposal.edit = delivery_section(*outcome_.delivered);
  return proposal;
}

Result<> Step::perform_kind() {
  switch (intent().kind) {
    case StepKind::ready:
      return make_ready();
    case StepKind::check:
      return check();
    case StepKind::deliver:
      return deliver();
    case StepKind::clean_up:
      return clean_up();
  }
  return {};
}

void Step::report(Obstacle obstacle, Note detail) {
  outcome_.obstacle = obstacle;
  outcome_.detail = std::move(detail);
}

Result<git::Worktree> Step::open_worktree() {
  git::Worktree tree = bench_.worktree();
  GRID_TRY(make_folder(tree.path.parent_path()));
  if (intent().step == 1) GRID_TRY(start_afresh(bench_));
  git::Opened opened = GRID_TRY(bench_.writing(
      [&] { return git::open_worktree(bench_.repo(), tree, bench_.settings().base_ref); }));
  tree.branch = opened.branch;
  const auto& known = bench_.card().tree;
  if (const auto& origin = bench_.card().origin; !known && origin && !origin->commit.empty()) {
    GRID_TRY(bench_.writing(
        [&] { return git::discard_changes(bench_.repo(), tree, origin->commit, "fork"); }));
    opened.base = GRID_TRY(git::merge_base(bench_.repo(), opened.base, origin->commit));
    opened.tip = origin->commit;
  }
  outcome_.worktree = {opened.branch, tree.path, known ? known->place.base : opened.base};
  outcome_.tip = opened.tip;
  return tree;
}

Result<> Step::make_ready() {
  const git::Worktree tree = GRID_TRY(open_worktree());
  if (intent().merge_base) {
    // Merging a second time would first commit the conflicts that the agent is meant to find.
    outcome_.tip = GRID_TRY(bench_.once("merged", [&]() -> Result<std::string> {
      const std::string base = GRID_TRY(git::branch_tip(bench_.repo(), bench_.settings().base_ref));
      return GRID_TRY(bench_.writing([&] { return git::merge_into(bench_.repo(), tree, base); }))
          .tip;
    }));
  }
  return set_up({"work", tree.path, outcome_.tip});
}

Result<> Step::clean_up() {
  const git::Closed closed = GRID_TRY(bench_.writing(
      [&] { return git::close_worktree(bench_.repo(), bench_.worktree(), intent().keep_branch); }));
  outcome_.removed = {closed.saved, closed.branch_kept};
  return {};
}

}  // namespace grid
