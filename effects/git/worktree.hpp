#pragma once
// A card's worktree and branch. Every function may be repeated, also after being killed half way,
// and every commit that one returns is pinned under the owner's refs. Callers serialise them.
// Those that need an open worktree fail with the code "worktree_lost" if it is gone or damaged.
// Saving, merging and closing also serve a card that works in the user's checkout
// (users_checkout.hpp).

#include "effects/git/git.hpp"
#include "events/schema/settings.hpp"

namespace grid::git {

struct Worktree {
  Owner owner;
  fs::path path;
  std::string branch;
  WorkspaceMode mode = WorkspaceMode::worktree;

  bool is_users() const { return mode != WorkspaceMode::worktree; }
};

struct Opened {
  std::string branch;
  std::string base;  // The commit that it was forked from.
  std::string tip;
};

/// Makes sure that `tree.path` is a sound worktree of the owner's branch, with its submodules and
/// the ignored files that .worktreeinclude names. A branch that the owner made before is adopted.
/// Otherwise `tree.branch` is made at the commit `start`, or else from the local branch `base`,
/// with a suffix if the name is taken. A deleted worktree is made again. Whatever else lies at the
/// path is moved aside.
Result<Opened> open_worktree(const Repo& repo, const Worktree& tree, const std::string& base,
                             const std::string& start = {});
/// The branch alone.
Result<Opened> claim_branch(const Repo& repo, const Worktree& tree, const std::string& base,
                            const std::string& start);

/// Makes a branch that the owner gave up its own again, as forked from the commit `base`.
Result<> take_branch_back(const Repo& repo, const Owner& owner, const std::string& branch,
                          const std::string& base);

/// The files that open_worktree and open_scratch copy in, relative to the root.
Result<std::vector<std::string>> included_files(const Repo& repo);

struct Link {
  std::string path;
  fs::path target;  // Absolute if it lies outside the repository, and else from the link's folder.
};
/// The links that .worktreeinclude names and that a plain copy would break. A worktree gets a link
/// to the same place, and never what is there: a run in the user's checkout may have made the link.
Result<std::vector<Link>> included_links(const Repo& repo);
/// Those of either kind that lead somewhere in the user's checkout, and nowhere in this worktree.
Result<std::vector<Link>> dead_links(const Repo& repo, const fs::path& worktree);
/// The files of the user's checkout whose content a run may see, and no commit may hold: the
/// included ones, and those that git-crypt has decrypted.
Result<std::vector<std::string>> private_files(const Repo& repo);

/// Untracked files and folders that are neither ignored nor kept out.
Result<std::vector<std::string>> untracked(const Repo& repo, const fs::path& worktree);
/// From now on these stay out of every commit and snapshot made here, like the copied files. A
/// file that the branch tracks, or comes to track, is work like any other.
Result<> keep_out(const Repo& repo, const fs::path& worktree,
                  const std::vector<std::string>& paths);
/// A folder for Grid's notes on a worktree, which is outside it and goes when it does.
Result<fs::path> notes_folder(const Repo& repo, const fs::path& worktree);

/// Whether save_work would find anything to commit.
Result<bool> has_changes(const Repo& repo, const Worktree& tree);
/// Commits all that is there, with the trailers Grid-Card and Grid-Workspace, and returns the tip.
/// Concludes a merge. Copes with an agent that left HEAD detached or on another branch. Hooks and
/// signing apply; if either fails the work is saved under the owner's refs and stays in place. The
/// error's code is "hook_refused" when a hook turned the work down, which an agent could fix.
Result<std::string> save_work(const Repo& repo, const Worktree& tree, const std::string& subject);

/// Refuses, with the code "nested_work", while the worktree holds what no commit of its branch can:
/// a nested repository, or a submodule's edits or unpublished commits. Ask before delivering.
/// Closing and discarding refuse in the same way.
Result<> require_self_contained(const Repo& repo, const fs::path& worktree);

struct Discarded {
  std::string saved;  // The commit that holds it.
  std::vector<std::string> paths;
};
/// Puts a worktree, and its branch if it has one, back to `commit`. Whatever differed is first
/// saved under the owner's refs as `label`. Ignored and kept-out files stay.
Result<std::optional<Discarded>> discard_changes(const Repo& repo, const Worktree& tree,
                                                 const std::string& commit,
                                                 const std::string& label);

/// The tracked files that differ from the index.
Result<std::vector<std::string>> edited_files(const Repo& repo, const fs::path& worktree);
/// Puts such files back as the index has them, after saving the worktree as `label`.
Result<> put_files_back(const Repo& repo, const Worktree& tree, std::vector<std::string> paths,
                        const std::string& label);

struct Merged {
  std::string tip;
  std::vector<std::string> conflicts;  // Left in the files, with the merge under way.
};
/// Merges a commit into the card's branch, by fast-forward where it can. Saves the work first.
Result<Merged> merge_into(const Repo& repo, const Worktree& tree, const std::string& commit);

struct Closed {
  std::string saved;  // The commit that holds all that was not ignored.
  bool branch_kept = false;
};
/// Saves everything under the owner's refs, and only then removes the worktree, and the branch
/// unless it is to be kept or someone has it checked out. If saving fails nothing is removed. The
/// owner gives up the branch: a later open_worktree starts afresh.
Result<Closed> close_worktree(const Repo& repo, const Worktree& tree, bool keep_branch);

/// Deletes a branch that is still at `tip`, which stays pinned. False if someone has it checked
/// out.
Result<bool> remove_branch(const Repo& repo, const Owner& owner, const std::string& branch,
                           const std::string& tip);

/// A detached worktree at `commit`, for tests, with submodules and copied files like any other.
/// One that is already there at that commit is left as it is: a job may be running in it.
Result<> open_scratch(const Repo& repo, const fs::path& path, const std::string& commit);
Result<> close_scratch(const Repo& repo, const fs::path& path);

/// Keeps a commit from being collected.
Result<> pin(const Repo& repo, const Owner& owner, const std::string& commit);

}  // namespace grid::git
