#pragma once
// What a card's work stands on: its base as that moves, is rewritten or is renamed, and the work of
// its blockers that has not landed.

#include "effects/git/remote.hpp"
#include "effects/steps/step.hpp"
#include "rules/queries/blockers_work.hpp"

namespace grid {

/// As last fetched.
Result<git::Bases> bases(const StepContext& step);
/// Fetches first. If that fails it only warns: work need not wait for the network.
Result<git::Bases> fresh_bases(StepContext& step);

/// Without work whose branch a person has deleted, or has merged in whatever way.
Result<std::vector<rules::BlockersWork>> unlanded_blockers(const StepContext& step,
                                                           const git::Bases& known);
/// `base`, with the work of the card's blockers that it lacks.
Result<BaseMerged> with_blockers_work(StepContext& step, const std::string& base);

/// The last base that the card's branch was given and `commit` holds. Empty if there is none.
Result<std::string> footing_of(const StepContext& step, const std::string& commit);
/// Where the card's own work begins, also if the base no longer holds that commit.
Result<std::string> start_of_work(const StepContext& step, const std::string& commit);

/// Brings the branch up to date. If the base was rewritten, only the card's own work is kept.
Result<> merge_the_base(StepContext& step, const git::Worktree& tree);

/// How the approved commit stands to the base that it is about to be delivered to.
struct Standing {
  bool is_stopped = false;  // The obstacle has been reported.
  std::string stale_base;   // The base has its changes, but in other commits.
};
Result<Standing> examine_standing(StepContext& step);

/// For a step that has missed a branch: reports the base's new name, or else gives `error` a way
/// on.
Result<> follow_renamed_base(StepContext& step, Error error);

}  // namespace grid
