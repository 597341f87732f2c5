#pragma once
// What lies in a card's worktree and is in none of its commits, because git ignores it.

#include "effects/git/worktree.hpp"

namespace grid::git {

struct IgnoredEntries {
  /// Files, and folders that are ignored whole, which end in "/" and have not been entered.
  std::vector<std::string> paths;
  /// In the user's checkout, when the card began. The folders may hold older files of the user's.
  std::optional<fs::file_time_type> since;
};
/// Without the copies, all else that is kept out, and the files that the user had before.
Result<IgnoredEntries> list_ignored(const Repo& repo, const Worktree& tree);

/// Makes a commit on top of `commit` with these files of the worktree, and keeps it under the
/// owner's refs as saved/ignored. The same files give the same commit.
Result<std::string> save_ignored(const Repo& repo, const Worktree& tree, const std::string& commit,
                                 const std::vector<std::string>& paths);
/// The paths of the owner's last save_ignored, if there was one.
Result<std::vector<std::string>> last_saved_ignored(const Repo& repo, const Owner& owner);

}  // namespace grid::git
