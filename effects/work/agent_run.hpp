#pragma once

#include "effects/process/output_watch.hpp"
#include "effects/work/bench.hpp"

namespace grid {

/// The live run of the bench's card, as a supervised process on this machine. `watch` must outlive
/// it.
std::shared_ptr<LiveRun> open_agent_run(Bench bench, OutputWatch& watch);

}  // namespace grid
