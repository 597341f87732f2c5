#pragma once
// One function for each kind of step.

#include "effects/steps/step.hpp"

namespace grid {

Result<> make_ready(StepContext& step);
Result<> make_throwaway(StepContext& step);
Result<> check(StepContext& step);
Result<> squash(StepContext& step);
Result<> deliver(StepContext& step);
Result<> follow(StepContext& step);
Result<> deploy(StepContext& step);
Result<> start_server(StepContext& step);
Result<> stop_server(StepContext& step);
Result<> clean_up(StepContext& step);

}  // namespace grid
