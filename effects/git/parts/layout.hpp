#pragma once
// Where git keeps a repository and its worktrees, read from its files.

#include "effects/git/call.hpp"

namespace grid::git {

/// The text of a one-line file, or nothing if it cannot be read.
std::string line_in(const fs::path& file);

/// The folder that `checkout`/.git is or points to. Empty unless that is a git folder.
fs::path git_folder_of(const fs::path& checkout);
/// The git folder that all worktrees share.
Result<fs::path> common_folder(const Repo& repo);
fs::path common_folder_of(const fs::path& git_folder);

/// A checkout as the repository knows it. Its folder may be gone.
struct Registration {
  fs::path git_folder;
  fs::path path;
};
Result<std::vector<Registration>> linked_worktrees(const Repo& repo);
/// Those at `path`. If the folder there links back to one, then only that.
Result<std::vector<Registration>> linked_worktrees_at(const Repo& repo, const fs::path& path);

/// The branch that HEAD names there. Empty when it is detached.
std::string head_branch(const Repo& repo, const fs::path& git_folder);

/// What a ref such as ORIG_HEAD names, where a reftable holds it in place of a file. Else empty.
std::string ref_in_reftable(const Repo& repo, const fs::path& git_folder, const std::string& name);
/// Whether git has left that mark of an operation there, as a file or as a ref.
bool has_mark(const Repo& repo, const fs::path& git_folder, const std::string& mark);

/// The one that is under way there: "rebase", "merge" and so on. Empty if there is none.
std::string operation_in(const Repo& repo, const fs::path& git_folder);

struct BranchUse {
  Registration checkout;
  std::string operation;  // "rebase", "merge" and so on. Empty if it is only checked out.
};
/// The checkouts that have the branch, or will return to it when their operation ends.
Result<std::vector<BranchUse>> uses_of(const Repo& repo, const std::string& branch);

/// Removes a lock file of Grid's own that a killed git left. A young one may be an agent's, so it
/// is given time to go by itself. False if there was none.
bool clear_stale_lock(const fs::path& lock);

}  // namespace grid::git
