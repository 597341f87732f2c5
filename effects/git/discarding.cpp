// Putting a worktree back, after saving what that undoes.

#include <algorithm>
#include <set>

#include "effects/git/parts/entries.hpp"
#include "effects/git/parts/head.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

// Undoing a .gitignore uncovers files, which must be saved before they go in turn.
constexpr int most_rounds = 8;

Result<bool> differs(const Repo& repo, const WorktreeState& worktree, const Status& status,
                     const std::string& commit) {
  if (status.head != commit || !merge_head(worktree).empty()) return true;
  if (status.branch != worktree.claim->branch && !worktree.claim->branch.empty() &&
      GRID_TRY(tip_of(repo, worktree, status)) != commit) {
    return true;
  }
  return GRID_TRY(plan_staging(repo, worktree, status)).has_work;
}

/// So that a reset moves the card's own branch, and never one that an agent switched to.
Result<> reclaim_head(const Repo& repo, const WorktreeState& worktree, const Status& status,
                      const std::string& commit) {
  GRID_TRY(quit_operations(repo, worktree));
  if (status.branch == worktree.claim->branch) return {};
  if (!worktree.claim->branch.empty()) return point_head_at_branch(repo, worktree);
  GRID_TRY(change(repo, {worktree.path, {"update-ref", "--no-deref", "HEAD", commit}}));
  return {};
}

/// Deletes no file that `saved` lacks.
Result<> put_back(const Repo& repo, const WorktreeState& worktree, const std::string& commit,
                  const std::string& saved) {
  GRID_TRY(expect_submodule_update(worktree));
  // The index goes first: a hard reset alone would delete a kept-out file that had been staged.
  GRID_TRY(change(repo, {worktree.path, {"reset", "--quiet", "--mixed", commit, "--"}}));
  GRID_TRY(change(repo, {worktree.path, {"reset", "--quiet", "--hard"}}));
  GRID_TRY(update_submodules(repo, worktree));

  const Paths added = GRID_TRY(paths_between(repo, commit, saved, "A"));
  const std::set<std::string> safe(added.begin(), added.end());
  const Status status = GRID_TRY(status_of(repo, worktree.path));
  for (const std::string& path : GRID_TRY(plan_staging(repo, worktree, status)).add) {
    if (safe.contains(path)) remove_with_empty_folders(worktree, path);
  }
  return {};
}

bool involves_repositories(const Status& status, const std::string& commit) {
  const auto is_repository = [](const Change& change) { return change.is_repository; };
  return status.head != commit ||
         std::any_of(status.changes.begin(), status.changes.end(), is_repository);
}

Paths edited_in(const Status& status) {
  Paths paths;
  for (const Change& change : status.changes) {
    if (change.unstaged && !change.untracked && !change.is_repository && !change.was_submodule)
      paths.push_back(change.path);
  }
  return paths;
}

}  // namespace

Result<Paths> edited_files(const Repo& repo, const fs::path& worktree) {
  return edited_in(GRID_TRY(status_of(repo, worktree, Untracked::left_out)));
}

Result<> put_files_back(const Repo& repo, const Worktree& tree, Paths paths,
                        const std::string& label) {
  const WorktreeState worktree = GRID_TRY(enter(repo, tree.path));
  GRID_TRY(clear_stale_locks(repo, worktree));
  const Status status = GRID_TRY(status_of(repo, worktree.path));
  const Paths edited = edited_in(status);
  std::erase_if(paths, [&](const std::string& path) { return !contains(edited, path); });
  if (paths.empty()) return {};
  const std::string saved = GRID_TRY(snapshot(repo, worktree, status, tree.owner));
  GRID_TRY(Transaction().save_as(tree.owner, label, saved).apply(repo));
  return check_out_from_index(repo, worktree.path, paths);
}

Result<std::optional<Discarded>> discard_changes(const Repo& repo, const Worktree& tree,
                                                 const std::string& commit,
                                                 const std::string& label) {
  const WorktreeState worktree = GRID_TRY(enter(repo, tree.path));
  const std::string wanted = GRID_TRY(full_id(repo, commit));
  GRID_TRY(clear_stale_locks(repo, worktree));
  Status status = GRID_TRY(status_of(repo, worktree.path));
  if (involves_repositories(status, wanted)) GRID_TRY(require_no_nested_work(repo, worktree));

  std::string saved;
  std::set<std::string> paths;
  for (int round = 0; round < most_rounds && GRID_TRY(differs(repo, worktree, status, wanted));
       ++round) {
    const std::string tip = GRID_TRY(tip_of(repo, worktree, status));
    saved = GRID_TRY(snapshot(repo, worktree, status, tree.owner, tip, saved));
    GRID_TRY(Transaction().save_as(tree.owner, label, saved).apply(repo));
    for (const std::string& path : GRID_TRY(paths_between(repo, wanted, saved))) paths.insert(path);

    GRID_TRY(reclaim_head(repo, worktree, status, wanted));
    GRID_TRY(put_back(repo, worktree, wanted, saved));
    status = GRID_TRY(status_of(repo, worktree.path));
  }
  GRID_TRY(reclaim_head(repo, worktree, status, wanted));
  if (saved.empty()) return std::nullopt;
  if (!worktree.claim->branch.empty()) GRID_TRY(record_tip(repo, worktree, tree.owner, wanted));
  return Discarded{saved, {paths.begin(), paths.end()}};
}

}  // namespace grid::git
