#pragma once
// The place of one of Grid's worktrees, in whatever state it is found. What Grid knows about it is
// kept in its git folder, where no commit can pick it up.

#include "effects/git/call.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {

/// What a worktree was made for. A scratch one has neither.
struct Claim {
  std::string refs;  // Its owner's.
  std::string branch;

  bool operator==(const Claim&) const = default;
};

struct WorktreeState {
  fs::path path;
  fs::path git_folder;  // Empty if the repository has no worktree registered at the path.
  bool sound = false;   // Fully checked out, and linked to the repository in both directions.
  std::optional<Claim> claim;  // Nothing if Grid did not make it.

  bool registered() const { return !git_folder.empty(); }
  fs::path note(const fs::path& name) const { return git_folder / "grid" / name; }
};

/// Waits for any git that an earlier daemon left running. Refuses the user's own checkout.
Result<WorktreeState> survey(const Repo& repo, const fs::path& path);
/// A sound worktree of Grid's, or the error "worktree_lost".
Result<WorktreeState> enter(const Repo& repo, const fs::path& path);
/// The same, or the user's checkout if the card works there.
Result<WorktreeState> state_of(const Repo& repo, const Worktree& tree);
/// Before a command that writes there.
Result<> clear_stale_locks(const Repo& repo, const WorktreeState& worktree);

Result<> move_path(const fs::path& from, const fs::path& to);
/// Takes a file, relative to the worktree.
void remove_with_empty_folders(const WorktreeState& worktree, fs::path path);

Result<> write_note(const WorktreeState& worktree, const fs::path& name, std::string_view text);
void drop_note(const WorktreeState& worktree, const fs::path& name);
Result<> record_claim(WorktreeState& worktree, const Claim& claim);

/// Checks out the claim's branch, or else `commit`, at a vacant path, and never sparsely.
Result<WorktreeState> add_worktree(const Repo& repo, const fs::path& path, const Claim& claim,
                                   const std::string& commit);
/// Frees the path and deletes nothing that is in it: that goes to "<path>.aside-N".
Result<> vacate(const Repo& repo, const WorktreeState& worktree);
/// Deletes a sound worktree.
Result<> demolish(const WorktreeState& worktree);
/// Finishes a demolition that was cut short.
void clear_rubble(const fs::path& path);

}  // namespace grid::git
