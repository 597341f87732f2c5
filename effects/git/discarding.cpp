// Putting a worktree back, after saving what that undoes.

#include <algorithm>
#include <set>

#include "effects/git/parts/head.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

// Undoing a .gitignore uncovers files, which must be saved before they go in turn.
constexpr int most_rounds = 8;

Result<bool> differs(const Repo& repo, const Site& site, const Status& status,
                     const std::string& commit) {
  if (status.head != commit || !merge_head(site).empty()) return true;
  if (status.branch != site.claim->branch && !site.claim->branch.empty() &&
      GRID_TRY(tip_of(repo, site, status)) != commit) {
    return true;
  }
  return GRID_TRY(plan_staging(repo, site, status)).has_work;
}

/// So that a reset moves the card's own branch, and never one that an agent switched to.
Result<> reclaim_head(const Repo& repo, const Site& site, const Status& status,
                      const std::string& commit) {
  GRID_TRY(quit_operations(repo, site));
  if (status.branch == site.claim->branch) return {};
  if (!site.claim->branch.empty()) return point_head_at_branch(repo, site);
  GRID_TRY(change(repo, {site.path, {"update-ref", "--no-deref", "HEAD", commit}}));
  return {};
}

/// Deletes no file that `saved` lacks.
Result<> put_back(const Repo& repo, const Site& site, const std::string& commit,
                  const std::string& saved) {
  GRID_TRY(expect_submodule_update(site));
  // The index goes first: a hard reset alone would delete a kept-out file that had been staged.
  GRID_TRY(change(repo, {site.path, {"reset", "--quiet", "--mixed", commit, "--"}}));
  GRID_TRY(change(repo, {site.path, {"reset", "--quiet", "--hard"}}));
  GRID_TRY(update_submodules(repo, site));

  const Paths added = GRID_TRY(paths_between(repo, commit, saved, "A"));
  const std::set<std::string> safe(added.begin(), added.end());
  const Status status = GRID_TRY(status_of(repo, site.path));
  for (const std::string& path : GRID_TRY(plan_staging(repo, site, status)).add) {
    if (safe.contains(path)) remove_with_empty_folders(site, path);
  }
  return {};
}

bool involves_repositories(const Status& status, const std::string& commit) {
  const auto is_repository = [](const Change& change) { return change.is_repository; };
  return status.head != commit ||
         std::any_of(status.changes.begin(), status.changes.end(), is_repository);
}

}  // namespace

Result<std::optional<Discarded>> discard_changes(const Repo& repo, const Worktree& tree,
                                                 const std::string& commit,
                                                 const std::string& label) {
  const Site site = GRID_TRY(enter(repo, tree.path));
  const std::string wanted = GRID_TRY(full_id(repo, commit));
  GRID_TRY(clear_stale_locks(repo, site));
  Status status = GRID_TRY(status_of(repo, site.path));
  if (involves_repositories(status, wanted)) GRID_TRY(require_no_nested_work(repo, site));

  std::string saved;
  std::set<std::string> paths;
  for (int round = 0; round < most_rounds && GRID_TRY(differs(repo, site, status, wanted));
       ++round) {
    const std::string tip = GRID_TRY(tip_of(repo, site, status));
    saved = GRID_TRY(snapshot(repo, site, status, tree.owner, tip, saved));
    GRID_TRY(Transaction().save_as(tree.owner, label, saved).apply(repo));
    for (const std::string& path : GRID_TRY(paths_between(repo, wanted, saved))) paths.insert(path);

    GRID_TRY(reclaim_head(repo, site, status, wanted));
    GRID_TRY(put_back(repo, site, wanted, saved));
    status = GRID_TRY(status_of(repo, site.path));
  }
  GRID_TRY(reclaim_head(repo, site, status, wanted));
  if (saved.empty()) return std::nullopt;
  if (!site.claim->branch.empty()) GRID_TRY(record_tip(repo, site, tree.owner, wanted));
  return Discarded{saved, {paths.begin(), paths.end()}};
}

}  // namespace grid::git
