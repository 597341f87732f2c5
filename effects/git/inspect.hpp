#pragma once
// Questions about a repository.

#include "effects/git/git.hpp"

namespace grid::git {

/// The checkout that holds `folder`; for a linked worktree, the repository's main checkout. Reads
/// files only, so it is quick. The error says that this is no repository, and the fix.
Result<fs::path> find_root(const fs::path& folder);

/// Refuses a repository with no commit, naming the fix.
Result<> require_commit(const Repo& repo);

/// The local branch that work should land on: the remote's default if there is such a local branch,
/// else the one checked out, else (HEAD is detached) the likeliest one. Never assumes a name.
Result<std::string> detect_base(const Repo& repo);

/// The commit of a local branch. The error names the branches that there are.
Result<std::string> branch_tip(const Repo& repo, const std::string& branch);
Result<std::string> merge_base(const Repo& repo, const std::string& a, const std::string& b);
/// Whether `commit` is `tip` or one of its ancestors.
Result<bool> holds(const Repo& repo, const std::string& tip, const std::string& commit);
/// How many commits `tip` holds that `other` does not.
Result<std::uint32_t> count_beyond(const Repo& repo, const std::string& tip,
                                   const std::string& other);
/// Whether merging the two commits would leave conflicts. Needs git 2.38.
Result<bool> would_conflict(const Repo& repo, const std::string& a, const std::string& b);
Result<bool> has_remote(const Repo& repo);

struct Identity {
  std::string name;
  std::string email;
};
/// Who git would commit as. The error gives the commands that set it.
Result<Identity> identity(const Repo& repo);

/// The user's checkout.
struct Checkout {
  std::string branch;  // Empty when detached.
  std::string head;
  /// "path\tsize\tmtime" for each changed or untracked file, sorted, so that a second edit shows.
  std::vector<std::string> changes;
};
Result<Checkout> look_at_checkout(const Repo& repo);
/// The submodules that landed work has moved, and that the user's checkout still has as they were.
Result<std::vector<std::string>> lagging_submodules(const Repo& repo, const std::string& base,
                                                    const std::string& landed);

/// A plain unified diff that follows renames, whatever the user's diff settings. With no `paths`
/// it is of all files.
Result<std::string> diff(const Repo& repo, const std::string& from, const std::string& to,
                         const std::vector<std::string>& paths = {});

/// Writes a commit's files into a folder that is empty or missing. It becomes no worktree.
Result<> copy_tree(const Repo& repo, const std::string& commit, const fs::path& folder);

/// When a file that is not ignored was last changed, added or removed in a worktree.
Time last_change(const Repo& repo, const fs::path& worktree);

/// Keeps `.grid/` out of `git status`, through .git/info/exclude.
Result<> exclude_grid_folder(const Repo& repo);

}  // namespace grid::git
