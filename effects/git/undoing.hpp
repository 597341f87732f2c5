#pragma once
// Taking work back with new commits. No history is rewritten.

#include "effects/git/landing.hpp"

namespace grid::git {

using Commits = std::vector<std::string>;

/// One commit, on no branch, that changes what all from `base` to `landed` did.
Result<std::string> as_one_commit(const Repo& repo, const std::string& base,
                                  const std::string& landed);

struct Authorship {
  Commits own;  // Newest first.
  Commits others;
};
/// Sorts the commits from `base` to `tip`, merges aside, by whether their trailers name an owner.
Result<Authorship> sort_by_owner(const Repo& repo, const std::vector<Owner>& owners,
                                 const std::string& base, const std::string& tip);

/// Reverts them, in that order, in the files and index of a clean tree, and commits nothing.
/// Returns the files that had conflicts, whose markers stay in them.
Result<std::vector<std::string>> revert_in(const Repo& repo, const fs::path& folder,
                                           const Commits& commits);

/// A pinned commit on the tip of `order.target` that reverts them, made in `order.scratch`, which
/// the caller closes. It is that tip itself if nothing changes.
Result<Candidate> make_reversal(const Repo& repo, const MergeOrder& order, const Commits& commits);

}  // namespace grid::git
