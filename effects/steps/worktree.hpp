#pragma once
// What the steps share of their work in git.

#include "effects/forge/forge.hpp"
#include "effects/git/landing.hpp"
#include "effects/steps/base.hpp"

namespace grid {

// worktree.cpp
Result<git::Worktree> open_worktree(StepContext& step);
/// Brings the tree to what was delivered, as far as that can be done there.
Result<> move_to_landed(StepContext& step, const git::Worktree& tree, const std::string& landed);
/// Only warns if it cannot.
void close_scratch(StepContext& step, const fs::path& folder);

// revert.cpp
Result<> make_reversal(StepContext& step, const git::Worktree& tree);
Result<> undo_on_base(StepContext& step, const git::Worktree& tree);

// squash.cpp
/// The newest commit of the work that the remote's branch has. Empty if there is none.
Result<std::string> published_part(const StepContext& step, const std::string& commit);
/// Fails with the code "message_refused" if squashing would.
Result<> try_commit_message(const StepContext& step, const git::Worktree& tree);

// deliver.cpp
Result<bool> branch_has_moved(StepContext& step);
/// With a scratch worktree of that name.
git::MergeOrder merge_order(StepContext& step, const std::string& name, std::string subject);

// pull_request.cpp
inline fs::path push_tree(const StepContext& step) {
  return step.scratch("push");
}
Result<> push_branch(StepContext& step);
/// Reports the pull request, and the delivery too if it is merged.
Result<> take_in(StepContext& step, const forge::Forge& forge, const PullRequest& request);
/// Brings in what others have pushed to the card's pull request.
Result<> merge_the_head(StepContext& step, const git::Worktree& tree);
void warn_of_unpushed(StepContext& step, const git::Remote& remote, const git::Bases& bases,
                      const std::string& commit);

}  // namespace grid
