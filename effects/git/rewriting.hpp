#pragma once
// Making other commits of the same work, and knowing work again that someone else has rewritten.
// No ref but the card's own branch ever moves.

#include "effects/git/parts/messages.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {

struct SquashOrder {
  Worktree tree;  // Whose hooks judge the message.
  std::string base;
  std::string approved;
  std::string published;  // A commit of the work that others have, and that therefore stays.
  std::vector<std::string> kept;  // Each of these stays a commit of its own.
  Wording wording;
};

/// A commit with the files of `approved`, in whose history each row of other commits has become
/// one. They are the user's, and signed if theirs are.
Result<std::string> squash(const Repo& repo, const SquashOrder& order);

/// Moves the card's branch between two commits that have the same files. False if it is at neither.
Result<bool> replace_tip(const Repo& repo, const Worktree& tree, const std::string& from,
                         const std::string& to);

/// Those that `tip` has beyond `base`, the oldest first. Nothing if a merge is among them.
Result<std::optional<std::vector<std::string>>> plain_commits(const Repo& repo,
                                                              const std::string& base,
                                                              const std::string& tip);

/// Makes the commits again on `onto`, which a clean scratch worktree has checked out, without those
/// that change nothing there. The tip is empty if one conflicts.
Result<Merged> replay(const Repo& repo, const fs::path& scratch, const std::string& onto,
                      const std::vector<std::string>& commits);

/// The same for one commit whose parent `onto` holds, with no checkout. Nothing where only `replay`
/// will do: if both have changed a file, which the tree's attributes say how to merge, and with a
/// git older than 2.38.
Result<std::optional<std::string>> replay_untouched(const Repo& repo, const std::string& onto,
                                                    const std::string& commit);

/// Merging this commit into work that builds on `former` leaves that work's own changes on `base`.
Result<std::string> bridge(const Repo& repo, const std::string& former, const std::string& base);

/// Whether `base` has all the changes of `commit`, if only in other commits, as after a rebase, a
/// rewording or a squash merge. Those of `aside` and their ancestors need not be there.
Result<bool> has_changes_of(const Repo& repo, const std::string& base, const std::string& commit,
                            const std::vector<std::string>& aside = {});

/// What `git branch -m` has made of a branch that is gone. Empty if nothing is known.
std::string new_name_of(const Repo& repo, const std::string& branch);

}  // namespace grid::git
