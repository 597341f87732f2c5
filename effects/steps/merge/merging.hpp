#pragma once
// One card's part in a merge: its candidate, the tests of that, and the landing. What stands in the
// way is reported on the step.

#include "effects/git/landing.hpp"
#include "effects/steps/check/trial_runner.hpp"
#include "effects/steps/step.hpp"

namespace grid {

/// The card's work on top of `onto`, or of its target if that is empty. A repetition gets the first
/// attempt's, whatever it asks for. Nothing if the work may not be merged as it stands.
Result<std::optional<git::Candidate>> make_merge(StepContext& step, const std::string& onto);

/// Whether the target, here or on the remote that it is pushed to, holds that commit.
Result<bool> is_on_target(const StepContext& step, const std::string& commit);

void report_conflict(StepContext& step, const git::Candidate& candidate);

/// Whether the tests pass. `candidate.commit` is always the card's own.
Result<bool> test_merge(StepContext& step, const git::Candidate& candidate, TrialRunner::Mode mode);

/// Moves the target, and first the remote's if the work is pushed. It may be repeated.
Result<bool> land_merge(StepContext& step, const git::Candidate& candidate);

/// `tested` is the last commit that landed along with it.
Result<> report_landing(StepContext& step, const git::Candidate& candidate,
                        const std::string& tested);

}  // namespace grid
