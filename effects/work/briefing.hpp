#pragma once
// The prompt of a bench's live run, and what the log is to know of it.

#include "effects/prompts/prompt.hpp"
#include "effects/work/bench.hpp"

namespace grid {

/// Unless the prompt is refused, its measure is also noted in the bench's folder.
Result<Prompt> brief(const Bench& bench);

/// With what `brief` has noted, be it under an earlier daemon.
RunLaunched launch_of(const Bench& bench, Blob prompt);

}  // namespace grid
