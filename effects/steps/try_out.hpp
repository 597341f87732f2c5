#pragma once
// Finding out whether a project's commands can run, before an agent is paid for.

#include "effects/steps/step.hpp"
#include "events/schema/results.hpp"

namespace grid {

/// Runs set-up and the tests on `base`, unless that result is known.
Result<TrialResult> try_commands(const EffectContext& context, Commands& commands,
                                 const std::stop_token& stop, const std::string& base);

/// What the last try came to, with the commands, the environment and the sandbox as they are now.
std::optional<TrialResult> last_try(const EffectContext& context);

/// Tries them on the card's base, unless they are known to run.
Result<> require_commands(StepContext& step, const std::string& base);

/// Has the code "cannot_run". `result` is one for which there is a `why_cannot_run`.
Failure cannot_run(const TrialResult& result);

}  // namespace grid
