#pragma once

#include "effects/context/effect_context.hpp"

namespace grid {

/// That of the live run of the context's card.
JobHandle job_of_run(const EffectContext& context);

/// The live run of the context's card.
std::shared_ptr<LiveRun> open_agent_run(EffectContext context);

}  // namespace grid
