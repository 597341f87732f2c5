// Commits the work, and gathers the evidence on that commit.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/visiting.hpp"
#include "effects/work/check/evidence.hpp"
#include "effects/work/step.hpp"

namespace grid {

Result<std::string> Step::commit_to_check(const git::Worktree& tree) {
  // A repetition must go on with the commit that the first attempt began to test.
  return bench_.once("commit", [&]() -> Result<std::string> {
    const git::Repo& repo = bench_.repo();
    if (!intent().commit.empty()) {
      GRID_TRY(move_to_landed(tree, intent().commit));
      return intent().commit;
    }
    // What has changed in the user's checkout since the run is the user's.
    if (tree.is_users() && !git::has_unsaved_work(repo)) return outcome_.tip;
    return bench_.writing([&] { return git::save_work(repo, tree, bench_.card().title); });
  });
}

/// Where the card's own work begins.
Result<std::string> Step::base_of(const git::Worktree& tree, const std::string& commit) const {
  // Likewise, though the base may have taken in some of the work since.
  return bench_.once("base", [&]() -> Result<std::string> {
    const git::Repo& repo = bench_.repo();
    if (!intent().base.empty()) return git::merge_base(repo, intent().base, commit);
    git::Bases known = GRID_TRY(bases());
    if (tree.mode == WorkspaceMode::base) known.local = outcome_.worktree->base;
    return git::fork_point(repo, known, commit);
  });
}

Result<> Step::check() {
  const git::Worktree tree = GRID_TRY(open_worktree());
  const bool has_landed = !intent().commit.empty();
  const std::string commit = GRID_TRY(commit_to_check(tree));
  if (!has_landed || !tree.is_users()) outcome_.tip = commit;
  const Range range{commit, GRID_TRY(base_of(tree, commit))};

  Result<Evidence> evidence = gather_evidence(bench_, commands_, stop_, range, blobs_);
  if (!has_landed) outcome_.tip = GRID_TRY(git::branch_tip(bench_.repo(), tree.branch));
  if (!evidence) return Failure(evidence.error());
  if (!has_landed && outcome_.tip != commit) {
    report(Obstacle::branch_moved,
           {fmt::format("{} moved while it was checked. {}", tree.branch, outcome_.detail.text)});
    return {};
  }
  outcome_.evidence = std::move(*evidence);
  return {};
}

}  // namespace grid
