#pragma once

#include "effects/work/bench.hpp"

namespace grid {

/// The live run of the bench's card, as a supervised process on this machine.
std::shared_ptr<LiveRun> open_agent_run(Bench bench);

}  // namespace grid
