#pragma once
// What nobody meant to commit, in commits that are made already.

#include "effects/git/screen/sift.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {

/// Shows the content of each file's object, and reads many with few commands.
Result<> read_objects(const Repo& repo, const std::vector<const NewFile*>& files,
                      const ContentVisitor& visit);

/// Each version of a file that a commit of `base..tip` wrote, the oldest first. Of a merge, only
/// what it has from neither parent.
Result<NewFiles> files_written_between(const Repo& repo, const std::string& base,
                                       const std::string& tip);

/// Takes `first` and all later commits off the card's branch, and unpins them. No file changes, so
/// the next save commits what is wanted of their work. `base` stays merged. Not for a card in the
/// user's checkout.
Result<> uncommit(const Repo& repo, const Worktree& tree, const std::string& first,
                  const std::string& base);

}  // namespace grid::git
