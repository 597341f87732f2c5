#include "effects/git/parts/head.hpp"

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"

namespace grid::git {
namespace {

Result<> require_branch_free(const Repo& repo, const WorktreeState& worktree) {
  for (const BranchUse& use : GRID_TRY(uses_of(repo, worktree.claim->branch))) {
    if (use.checkout.git_folder == worktree.git_folder) continue;
    return refused("branch_in_use",
                   fmt::format("the card's branch {} is checked out in {}", worktree.claim->branch,
                               use.checkout.path.string()),
                   "switch that checkout to another branch");
  }
  return {};
}

/// False if uncommitted edits are in the way.
Result<bool> switch_to_branch(const Repo& repo, const WorktreeState& worktree) {
  const std::string& branch = worktree.claim->branch;
  GRID_TRY(try_change(repo, {worktree.path, {"switch", "--quiet", "--no-guess", "--", branch}}));
  return head_branch(repo, worktree.git_folder) == branch;
}

}  // namespace

Result<> quit_operations(const Repo& repo, const WorktreeState& worktree) {
  const std::pair<const char*, Arguments> exits[] = {
      {"rebase-apply/applying", {"am", "--quit"}},     {"rebase-apply", {"rebase", "--quit"}},
      {"rebase-merge", {"rebase", "--quit"}},          {"sequencer", {"cherry-pick", "--quit"}},
      {"CHERRY_PICK_HEAD", {"cherry-pick", "--quit"}}, {"REVERT_HEAD", {"revert", "--quit"}},
  };
  for (const auto& [mark, arguments] : exits) {
    if (has_mark(repo, worktree.git_folder, mark))
      GRID_TRY(change(repo, {worktree.path, arguments}));
  }
  if (is_there(worktree.git_folder / "BISECT_START")) {
    GRID_TRY(change(repo, {worktree.path, {"bisect", "reset", "HEAD"}}));
  }
  return {};
}

Result<std::string> tip_of(const Repo& repo, const WorktreeState& worktree, const Status& status) {
  if (worktree.claim->branch.empty()) return "";
  if (status.branch == worktree.claim->branch) return status.head;
  const std::string ref = branch_ref(worktree.claim->branch);
  return commit_of(GRID_TRY(list_refs(repo, {ref})), ref);
}

Result<> point_head_at_branch(const Repo& repo, const WorktreeState& worktree) {
  GRID_TRY(require_branch_free(repo, worktree));
  GRID_TRY(
      change(repo, {worktree.path, {"symbolic-ref", "HEAD", branch_ref(worktree.claim->branch)}}));
  return {};
}

Result<std::string> return_to_branch(const Repo& repo, const WorktreeState& worktree,
                                     const Owner& owner) {
  GRID_TRY(clear_stale_locks(repo, worktree));
  GRID_TRY(quit_operations(repo, worktree));
  if (head_branch(repo, worktree.git_folder) == worktree.claim->branch) {
    if (auto tip = resolve(repo, worktree.path, "HEAD")) return tip;
  }

  const Status status = GRID_TRY(status_of(repo, worktree.path));
  GRID_TRY(require_branch_free(repo, worktree));
  std::string tip = GRID_TRY(tip_of(repo, worktree, status));
  const bool is_behind =
      !tip.empty() && !status.head.empty() && GRID_TRY(holds(repo, tip, status.head));
  if (!is_behind || !GRID_TRY(switch_to_branch(repo, worktree))) {
    if (tip.empty()) tip = GRID_TRY(resolve(repo, repo.root, worktree.claim->refs + "tip"));
    GRID_TRY(Transaction()
                 .pin(owner, tip)
                 .set(branch_ref(worktree.claim->branch), status.head.empty() ? tip : status.head)
                 .apply(repo));
    GRID_TRY(point_head_at_branch(repo, worktree));
  }
  return resolve(repo, worktree.path, "HEAD");
}

Result<> record_tip(const Repo& repo, const WorktreeState& worktree, const Owner& owner,
                    const std::string& tip) {
  return Transaction().pin(owner, tip).set(worktree.claim->refs + "tip", tip).apply(repo);
}

Result<> pin_stranded_head(const Repo& repo, const WorktreeState& worktree, const Owner& owner) {
  if (!worktree.registered() || worktree.sound) return {};
  const auto head = resolve(
      repo, repo.root, fmt::format("worktrees/{}/HEAD", worktree.git_folder.filename().string()));
  if (!head) return {};  // A half-made one names no commit.
  return Transaction().pin(owner, *head).apply(repo);
}

}  // namespace grid::git
