#pragma once
// Gathering the work in a worktree, for a commit or for a snapshot. Paths are handed to git one by
// one rather than through `git add`, so that a kept-out file is not even read.

#include "effects/git/parts/status.hpp"
#include "effects/git/parts/worktree_state.hpp"
#include "effects/git/screen/sift.hpp"

namespace grid::git {

struct Staging {
  Paths add;
  Paths remove;
  Paths left_out;   // Kept-out and unwanted files, and nested repositories that git would take.
  Paths held_back;  // Those of them that HEAD has, and that stay as it has them.
  std::vector<Unwanted> unwanted;
  bool has_work = false;  // Whether anything else differs from HEAD, staged or not.

  /// Those that a snapshot takes, since their edits would be lost.
  Paths saved_though_held_back() const;
};

Result<Staging> plan_staging(const Repo& repo, const WorktreeState& worktree, const Status& status);
/// Into the worktree's own index.
Result<> stage(const Repo& repo, const WorktreeState& worktree, const Staging& staging);
/// Into a copy of that index, or else into the tree of the commit `earlier`. Returns the tree.
Result<std::string> write_tree(const Repo& repo, const WorktreeState& worktree,
                               const Staging& staging, const std::string& earlier = {});

/// The commit being merged. Empty when no merge is under way.
std::string merge_head(const WorktreeState& worktree);

/// A commit that holds the work, and as ancestors HEAD, any commit being merged and `tip` if given.
/// Of the unwanted files it has only those that are saved though held back.
/// It is HEAD itself if that says it all. An `earlier` snapshot is added to. Needs no identity,
/// runs no hook, and changes neither the index nor any ref: the caller pins it.
Result<std::string> snapshot(const Repo& repo, const WorktreeState& worktree, const Status& status,
                             const Owner& owner, const std::string& tip = {},
                             const std::string& earlier = {});

/// A commit for Grid's own use, which is on no branch. Without a `date`, it is made now.
Result<std::string> commit_tree(const Repo& repo, const std::string& tree,
                                const std::vector<std::string>& parents, const std::string& message,
                                const std::string& date = {});

/// Commits the work on the branch that is checked out, and records the tip. If that fails, or
/// `status` is an error, the work is saved in a snapshot instead.
Result<std::string> commit_site(const Repo& repo, const WorktreeState& worktree,
                                const Result<Status>& status, const Owner& owner,
                                const std::string& subject);

/// Why `git commit` or `git merge` made no commit, given whether a hook could be the cause.
Failure commit_failure(const Repo& repo, const Call& call, const Finished& finished,
                       bool reached_hooks);

}  // namespace grid::git
