#include "effects/git/parts/head.hpp"

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"

namespace grid::git {
namespace {

Result<> require_branch_free(const Repo& repo, const Site& site) {
  for (const BranchUse& use : GRID_TRY(uses_of(repo, site.claim->branch))) {
    if (use.checkout.git_folder == site.git_folder) continue;
    return refused("branch_in_use",
                   fmt::format("the card's branch {} is checked out in {}", site.claim->branch,
                               use.checkout.path.string()),
                   "switch that checkout to another branch");
  }
  return {};
}

/// False if uncommitted edits are in the way.
Result<bool> switch_to_branch(const Repo& repo, const Site& site) {
  const std::string& branch = site.claim->branch;
  GRID_TRY(try_change(repo, {site.path, {"switch", "--quiet", "--no-guess", "--", branch}}));
  return head_branch(repo, site.git_folder) == branch;
}

}  // namespace

Result<> quit_operations(const Repo& repo, const Site& site) {
  const std::pair<const char*, Arguments> exits[] = {
      {"rebase-apply/applying", {"am", "--quit"}},     {"rebase-apply", {"rebase", "--quit"}},
      {"rebase-merge", {"rebase", "--quit"}},          {"sequencer", {"cherry-pick", "--quit"}},
      {"CHERRY_PICK_HEAD", {"cherry-pick", "--quit"}}, {"REVERT_HEAD", {"revert", "--quit"}},
  };
  for (const auto& [mark, arguments] : exits) {
    if (is_there(site.git_folder / mark)) GRID_TRY(change(repo, {site.path, arguments}));
  }
  if (is_there(site.git_folder / "BISECT_START")) {
    GRID_TRY(change(repo, {site.path, {"bisect", "reset", "HEAD"}}));
  }
  return {};
}

Result<std::string> tip_of(const Repo& repo, const Site& site, const Status& status) {
  if (site.claim->branch.empty()) return "";
  if (status.branch == site.claim->branch) return status.head;
  const std::string ref = branch_ref(site.claim->branch);
  return commit_of(GRID_TRY(list_refs(repo, {ref})), ref);
}

Result<> point_head_at_branch(const Repo& repo, const Site& site) {
  GRID_TRY(require_branch_free(repo, site));
  GRID_TRY(change(repo, {site.path, {"symbolic-ref", "HEAD", branch_ref(site.claim->branch)}}));
  return {};
}

Result<std::string> return_to_branch(const Repo& repo, const Site& site, const Owner& owner) {
  GRID_TRY(clear_stale_locks(repo, site));
  GRID_TRY(quit_operations(repo, site));
  if (head_branch(repo, site.git_folder) == site.claim->branch) {
    if (auto tip = resolve(repo, site.path, "HEAD")) return tip;
  }

  const Status status = GRID_TRY(status_of(repo, site.path));
  GRID_TRY(require_branch_free(repo, site));
  std::string tip = GRID_TRY(tip_of(repo, site, status));
  const bool is_behind =
      !tip.empty() && !status.head.empty() && GRID_TRY(holds(repo, tip, status.head));
  if (!is_behind || !GRID_TRY(switch_to_branch(repo, site))) {
    if (tip.empty()) tip = GRID_TRY(resolve(repo, repo.root, site.claim->refs + "tip"));
    GRID_TRY(Transaction()
                 .pin(owner, tip)
                 .set(branch_ref(site.claim->branch), status.head.empty() ? tip : status.head)
                 .apply(repo));
    GRID_TRY(point_head_at_branch(repo, site));
  }
  return resolve(repo, site.path, "HEAD");
}

Result<> record_tip(const Repo& repo, const Site& site, const Owner& owner,
                    const std::string& tip) {
  return Transaction().pin(owner, tip).set(site.claim->refs + "tip", tip).apply(repo);
}

Result<> pin_stranded_head(const Repo& repo, const Site& site, const Owner& owner) {
  if (!site.registered() || site.sound) return {};
  const auto head = resolve(repo, repo.root,
                            fmt::format("worktrees/{}/HEAD", site.git_folder.filename().string()));
  if (!head) return {};  // A half-made one names no commit.
  return Transaction().pin(owner, *head).apply(repo);
}

}  // namespace grid::git
