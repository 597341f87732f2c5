#pragma once

#include "effects/work/check/trial_runner.hpp"

namespace grid {

/// Reads the work, and runs on it what the rules ask for. The card must be in its check step.
Result<Evidence> gather_evidence(const Bench& bench, Commands& commands,
                                 const std::stop_token& stop, const Range& range, Blobs& blobs);

}  // namespace grid
