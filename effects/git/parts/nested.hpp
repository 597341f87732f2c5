#pragma once
// Repositories inside a worktree. No snapshot can hold them, and a submodule's commits live in the
// worktree's own git folder, so they would go with it.

#include "effects/git/parts/worktree_state.hpp"

namespace grid::git {

/// The git folders of its submodules, and of theirs.
std::vector<fs::path> modules_in(const fs::path& git_folder);
/// The paths that its .gitmodules gives.
Paths declared_submodules(const WorktreeState& worktree);

/// Of a sandboxed run only the files count. Where these show that it has moved a submodule, to
/// another folder or to a commit of its remote, this has git know that. No run may be under way.
Result<> follow_submodule_moves(const Repo& repo, const WorktreeState& worktree);

/// Says that HEAD is about to move, so that until update_submodules succeeds a submodule's
/// checkout is not taken for a wish to move its pointer back.
Result<> expect_submodule_update(const WorktreeState& worktree);
bool awaits_submodule_update(const WorktreeState& worktree);
/// Checks out each submodule as the index has it. The error's code is "setup_failed".
Result<> update_submodules(const Repo& repo, const WorktreeState& worktree);

/// Refuses with "nested_work" if a submodule has a commit that is neither on its remote nor in the
/// user's checkout. The worktree's folder need not exist.
Result<> require_submodule_commits_elsewhere(const Repo& repo, const WorktreeState& worktree);
/// The same, and also for uncommitted files in a submodule and for any other nested repository
/// that is neither ignored nor kept out.
Result<> require_no_nested_work(const Repo& repo, const WorktreeState& worktree);

/// Git enters whatever stands in a submodule's place, and runs what its settings say. This tells,
/// without having git look into them, whether all are repositories that Grid checked out.
Result<bool> has_only_own_submodules(const Repo& repo, const fs::path& worktree);

}  // namespace grid::git
