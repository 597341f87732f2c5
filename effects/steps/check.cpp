// Commits the work, and gathers the evidence on that commit.

#include <fmt/core.h>
#include "effects/git/inspect.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/steps/check/evidence.hpp"
#include "effects/steps/check/unwanted.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// Where the card's own work begins.
Result<std::string> base_of_work(const StepContext& step, const std::string& commit) {
  // Likewise, though the base may have taken in some of the work since.
  return step.once("base", [&]() -> Result<std::string> {
    const git::Repo& repo = step.repo();
    if (!step.intent().base.empty()) return git::merge_base(repo, step.intent().base, commit);
    return start_of_work(step, commit);
  });
}

Result<std::string> commit_to_check(StepContext& step, const git::Worktree& tree) {
  // A repetition must go on with the commit that the first attempt began to test.
  return step.once("commit", [&]() -> Result<std::string> {
    const git::Repo& repo = step.repo();
    if (!step.intent().commit.empty()) {
      GRID_TRY(move_to_landed(step, tree, step.intent().commit));
      return step.intent().commit;
    }
    // What has changed in the user's checkout since the run is the user's.
    if (tree.is_users() && !git::has_unsaved_work(repo)) return step.facts.tip;
    std::string tip =
        GRID_TRY(step.writing([&] { return git::save_work(repo, tree, step.card().title); }));
    if (tree.is_users()) return tip;
    return clean_history(step, tree, GRID_TRY(base_of_work(step, tip)), tip);
  });
}

/// One that a person or an agent has merged in. The base may be rewritten later.
Result<> notice_merged_base(StepContext& step, const Range& range) {
  const std::string footing = GRID_TRY(footing_of(step, range.commit));
  if (footing == range.base || step.card().works_on_base()) return {};
  if (footing.empty() || GRID_TRY(git::holds(step.repo(), range.base, footing)))
    step.facts.base_merged = BaseMerged{range.base};
  return {};
}

/// These come first, since what the commit lacks may be the cause of its other gaps.
Result<> add_left_out(StepContext& step, const git::Worktree& tree, Evidence& evidence) {
  const LeftOut left_out = GRID_TRY(left_out_of_commit(step, tree));
  std::vector<Finding> findings;
  for (const rules::Observation& gap : left_out.gaps)
    findings.push_back({gap.kind, gap.file, gap.line, {gap.reason}});
  evidence.findings.insert(evidence.findings.begin(), findings.begin(), findings.end());
  if (!left_out.byproducts.empty()) {
    step.warn(fmt::format(
        "Left out of the commit as products of tools, which .gitignore should name: {}.",
        printable(list_some(left_out.byproducts, ", ", 10))));
  }
  return {};
}

}  // namespace

Result<> check(StepContext& step) {
  const git::Worktree tree = GRID_TRY(open_worktree(step));
  const bool has_landed = !step.intent().commit.empty();
  const std::string commit = GRID_TRY(commit_to_check(step, tree));
  if (!has_landed || !tree.is_users()) step.facts.tip = commit;
  const Range range{commit, GRID_TRY(base_of_work(step, commit))};

  if (!has_landed) {
    GRID_TRY(notice_merged_base(step, range));
    if (range.commit != range.base) GRID_TRY(try_commit_message(step, tree));
  }
  Result<Evidence> evidence = gather_evidence(step, step.commands, step.stop, range, step.blobs);
  if (!has_landed) step.facts.tip = GRID_TRY(git::branch_tip(step.repo(), tree.branch));
  if (!evidence) return Failure(evidence.error());
  if (!has_landed && step.facts.tip != commit) {
    step.report(Obstacle::branch_moved, {fmt::format("{} moved while it was checked. {}",
                                                     tree.branch, step.facts.detail.text)});
    return {};
  }
  if (!has_landed) GRID_TRY(add_left_out(step, tree, *evidence));
  step.facts.evidence = std::move(*evidence);
  return {};
}

}  // namespace grid
