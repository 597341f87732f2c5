#pragma once
// `git merge`, whatever the user's settings.

#include "effects/git/landing.hpp"
#include "effects/git/parts/worktree_state.hpp"

namespace grid::git {

/// `branch` is the one checked out in `folder`, or empty. No hook sees the message.
Call merge_call(const fs::path& folder, const std::string& branch, const Arguments& arguments);

/// Recreates the order's scratch worktree at `commit`, fit for the hooks that are named.
Result<> renew_scratch(const Repo& repo, const MergeOrder& order, const std::string& commit,
                       const std::vector<std::string>& hooks);

enum class FastForward { allowed, never };

/// Merges into a worktree of Grid's whose work is committed, and returns the conflicts, which are
/// left in the files. After any other failure the merge is undone. The caller then updates the
/// submodules.
Result<Paths> merge(const Repo& repo, const WorktreeState& worktree, const std::string& commit,
                    const std::string& message, FastForward fast_forward);

}  // namespace grid::git
