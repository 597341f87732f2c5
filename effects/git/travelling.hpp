#pragma once
// What a runner's worker needs to know to make its own copy of a worktree.

#include "effects/git/git.hpp"
#include "events/schema/transport.hpp"

namespace grid::git {

/// As it is now, with the branch `base` and the tags. Its digest is left to the caller.
Result<TreeState> state_for_a_worker(const Repo& repo, const fs::path& tree,
                                     const std::string& base);

}  // namespace grid::git
