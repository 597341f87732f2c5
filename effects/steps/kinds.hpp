#pragma once
// One function for each kind of step.

#include "effects/steps/step.hpp"

namespace grid {

Result<> make_ready(StepContext& step);
Result<> make_throwaway(StepContext& step);
Result<> check(StepContext& step);
Result<> compare_attempts(StepContext& step);
Result<> squash(StepContext& step);
/// But for a merge, which is one of a batch.
Result<> deliver(StepContext& step);
Result<> follow(StepContext& step);
Result<> deploy(StepContext& step);
Result<> start_server(StepContext& step);
Result<> stop_server(StepContext& step);
Result<> clean_up(StepContext& step);

}  // namespace grid
