#pragma once
// Landing approved work on a branch of the user's. As in worktree.hpp, all of it may be repeated.

#include <functional>

#include "effects/git/git.hpp"

namespace grid::git {

struct MergeOrder {
  Owner owner;
  std::uint32_t step = 0;  // The intent. Asking again under it gives the same candidate.
  std::string target;      // A local branch.
  std::string approved;
  std::string subject;  // Of a merge commit.
  fs::path scratch;     // Where one is made, and left for the caller to close.
  std::string onto;     // Taken for the target's tip, if set.
  /// Where the work's own commits begin, if they are to be made again on the target's tip.
  std::string replay_from;
  /// Installs what hooks may need there, at that commit. It is called only if there are any.
  std::function<Result<>(const std::string& commit)> set_up;
};

struct Candidate {
  std::string base;    // The target's tip when it was made.
  std::string commit;  // Empty if there are conflicts.
  std::vector<std::string> conflicts;
};

/// The approved commit if it builds on the target's tip or the target holds it; else its commits
/// made again there, or one `git merge`. Moves no branch.
Result<Candidate> make_candidate(const Repo& repo, const MergeOrder& order);

/// Whether the target holds the candidate: the look-up after a crash.
Result<bool> has_landed(const Repo& repo, const std::string& target, const Candidate& candidate);

struct Landing {
  enum class How { landed, base_moved, checkout_busy };
  How how = How::landed;
  std::string why;        // What is in the way, and in which checkout, in a sentence for its owner.
  std::string complaint;  // What git said, where that is all that is known.
};

/// Fast-forwards the target: in the checkout that has it, if any, and otherwise by
/// compare-and-swap. Uncommitted, untracked and ignored files survive byte for byte, and nothing is
/// stashed. A rebase, bisect, merge or the like of the target, in any worktree, is not disturbed.
Result<Landing> land(const Repo& repo, const std::string& target, const Candidate& candidate);
/// The same, from wherever the target is. It has "moved" if `commit` does not hold it.
Result<Landing> catch_up(const Repo& repo, const std::string& target, const std::string& commit);

}  // namespace grid::git
