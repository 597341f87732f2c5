#pragma once
// A card that works in the user's own checkout. Nothing there is ever reset, stashed, cleaned or
// discarded: what is in the way is an error with the code "checkout_busy". All may be repeated.

#include "effects/git/worktree.hpp"

namespace grid::git {

/// From a clean checkout only. Switches to a new branch at `start`; a card that works on the base
/// itself must find that checked out, and brings it up to `start`. What git ignores now stays out
/// of the card's commits.
Result<Opened> enter_checkout(const Repo& repo, const Worktree& tree, const std::string& base,
                              const std::string& start);
/// Commits the card's unsaved work, and switches back unless the user has switched elsewhere.
Result<> leave_checkout(const Repo& repo, const Worktree& tree);

Result<> require_on_branch(const Repo& repo, const Worktree& tree);
/// That, and no changes but the card's unsaved work: any others would be committed with it.
Result<> require_fit_to_write(const Repo& repo, const Worktree& tree);
/// Whether a commit that failed, or a merge with conflicts, has left changes that are the card's.
bool has_unsaved_work(const Repo& repo);

/// The files that `commit_tracked_changes` would commit.
Result<std::vector<std::string>> tracked_changes(const Repo& repo);
/// Commits the user's own changes to tracked files, on the branch that they are on. Returns the
/// commit, or nothing if there were none. A merge or the like in progress is never concluded.
Result<std::string> commit_tracked_changes(const Repo& repo, const std::string& message);

// What save_work and merge_into do there.
Result<std::string> save_in_checkout(const Repo& repo, const Worktree& tree,
                                     const std::string& subject);
Result<Merged> merge_in_checkout(const Repo& repo, const Worktree& tree, const std::string& commit);

}  // namespace grid::git
