#pragma once

#include "effects/context/effect_context.hpp"

namespace grid {

/// For the card's run: from the commit that the card's work began at, and from the files of the
/// user's own in the checkout. `folder` is made again to hold it.
Result<Guidance> guidance_for(const EffectContext& context, const AgentAccount& account,
                              const fs::path& folder);

}  // namespace grid
