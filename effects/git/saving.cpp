// Commits and merges on a card's branch.

#include <fmt/core.h>

#include <algorithm>

#include "effects/git/parts/head.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/merge.hpp"
#include "effects/git/parts/messages.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/users_checkout.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

Result<WorktreeState> enter_branch(const Repo& repo, const fs::path& path) {
  WorktreeState worktree = GRID_TRY(enter(repo, path));
  if (!worktree.claim->branch.empty()) return worktree;
  return refused("no_branch", path.string() + " is a scratch worktree, with no branch to save on");
}

/// A hook that stages everything would put the kept-out files in after all.
Result<> undo_if_leaked(const Repo& repo, const WorktreeState& worktree, const Staging& staging,
                        const std::string& before, const std::string& after) {
  if (staging.left_out.empty()) return {};
  const Paths added = GRID_TRY(paths_between(repo, before, after, "A"));
  const auto leak = std::find_first_of(added.begin(), added.end(), staging.left_out.begin(),
                                       staging.left_out.end());
  if (leak == added.end()) return {};
  GRID_TRY(change(repo, {worktree.path, {"update-ref", "HEAD", before, after}}));
  return failed("hook_refused",
                fmt::format("a git hook staged {}, which must stay out of commits", *leak),
                "name it in .gitignore");
}

/// Returns the tip, which is the old one if there was nothing to commit.
Result<std::string> commit_work(const Repo& repo, const WorktreeState& worktree,
                                const Status& status, const Owner& owner,
                                const std::string& subject) {
  const Staging staging = GRID_TRY(plan_staging(repo, worktree, status));
  GRID_TRY(stage(repo, worktree, staging));
  if (merge_head(worktree).empty()) {
    const Arguments is_same = {"diff-index", "--cached", "--quiet", "--ignore-submodules=none",
                               "HEAD",       "--"};
    if (!staging.has_work || GRID_TRY(ask(repo, worktree.path, is_same))) return status.head;
  }

  const Call call{worktree.path,
                  {"commit", "--quiet", "--cleanup=whitespace", "--file=-"},
                  GRID_TRY(message_on_branch(repo, worktree.path, owner, subject)),
                  {},
                  /*has_final_message=*/true};
  const Finished finished = GRID_TRY(try_change(repo, call));
  std::string tip = GRID_TRY(resolve(repo, worktree.path, "HEAD"));
  // A formatting hook may undo the whole change. What hooks print is never on standard output.
  const bool emptied = finished.out.find("nothing to commit") != std::string::npos;
  if (tip != status.head) {  // Even if post-commit then hung.
    GRID_TRY(undo_if_leaked(repo, worktree, staging, status.head, tip));
  } else if (!finished.ok() && !emptied) {
    return commit_failure(repo, call, finished, true);
  }
  return tip;
}

/// Keeps the work that could not be committed, and says where.
Failure rescue(const Repo& repo, const WorktreeState& worktree, const Owner& owner, Error error) {
  const auto save = [&]() -> Result<std::string> {
    const Status status = GRID_TRY(status_of(repo, worktree.path));
    std::string saved = GRID_TRY(snapshot(repo, worktree, status, owner));
    GRID_TRY(Transaction().save_as(owner, "uncommitted", saved).apply(repo));
    return saved;
  };
  const Result<std::string> saved = save();
  error.hint += fmt::format("{}the work is still in {}", error.hint.empty() ? "" : "; ",
                            worktree.path.string());
  if (saved) error.hint += ", and saved as commit " + short_commit(*saved);
  return Failure(std::move(error));
}

Result<std::string> save_site(const Repo& repo, const WorktreeState& worktree, const Owner& owner,
                              const std::string& subject) {
  const Result<Status> status =
      return_to_branch(repo, worktree, owner).and_then([&](const std::string& /*tip*/) {
        return status_of(repo, worktree.path);
      });
  return commit_site(repo, worktree, status, owner, subject);
}

}  // namespace

Result<std::string> commit_site(const Repo& repo, const WorktreeState& worktree,
                                const Result<Status>& status, const Owner& owner,
                                const std::string& subject) {
  const auto tip = status.and_then(
      [&](const Status& found) { return commit_work(repo, worktree, found, owner, subject); });
  if (!tip) return rescue(repo, worktree, owner, tip.error());
  GRID_TRY(record_tip(repo, worktree, owner, *tip));
  return *tip;
}

Result<bool> has_changes(const Repo& repo, const Worktree& tree) {
  const WorktreeState worktree{tree.path, git_folder_of(tree.path)};
  return GRID_TRY(plan_staging(repo, worktree, GRID_TRY(status_of(repo, worktree.path)))).has_work;
}

Result<std::string> save_work(const Repo& repo, const Worktree& tree, const std::string& subject) {
  if (tree.is_users()) return save_in_checkout(repo, tree, subject);
  return save_site(repo, GRID_TRY(enter_branch(repo, tree.path)), tree.owner, subject);
}

Result<Merged> merge_into(const Repo& repo, const Worktree& tree, const std::string& commit) {
  if (tree.is_users()) return merge_in_checkout(repo, tree, commit);
  const WorktreeState worktree = GRID_TRY(enter_branch(repo, tree.path));
  const std::string incoming = GRID_TRY(resolve(repo, repo.root, commit));
  Merged merged;
  // A repeat must report the conflicts again, not commit their markers as work.
  if (merge_head(worktree) == incoming) {
    merged.conflicts = GRID_TRY(status_of(repo, worktree.path)).conflicts();
  }
  if (merged.conflicts.empty()) {
    GRID_TRY(save_site(repo, worktree, tree.owner, "Save the work before a merge"));
    const std::string subject =
        fmt::format("Merge {} into {}", short_commit(incoming), worktree.claim->branch);
    const std::string message = GRID_TRY(message_on_branch(repo, tree.path, tree.owner, subject));
    merged.conflicts = GRID_TRY(merge(repo, worktree, incoming, message, FastForward::allowed));
  }
  merged.tip = GRID_TRY(resolve(repo, worktree.path, "HEAD"));
  GRID_TRY(record_tip(repo, worktree, tree.owner, merged.tip));
  if (!contains(merged.conflicts, ".gitmodules")) GRID_TRY(update_submodules(repo, worktree));
  return merged;
}

}  // namespace grid::git
