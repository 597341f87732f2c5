#pragma once
// Knowing a repository again in another folder, and mending what its move has broken.

#include "effects/git/git.hpp"

namespace grid::git {

/// Where the history of its base begins.
Result<std::string> first_commit(const Repo& repo);
/// Takes a full id. False too if git cannot say.
bool has_commit(Repo repo, const std::string& commit);

/// Links its worktrees in `folder`, and their submodules, to where the repository is now. Unlike
/// `git worktree repair` it leaves the user's own worktrees alone, which may belong to the original
/// of a copy.
Result<> relink_worktrees(const Repo& repo, const fs::path& folder);

}  // namespace grid::git
