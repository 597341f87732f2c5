#pragma once

#include "effects/context/effect_context.hpp"

namespace grid {

/// For the card's agent in that role: from the commit that the card's work began at, and from the
/// files of the user's own in the checkout. Its folder is made again to hold it.
Result<Guidance> guidance_for(const EffectContext& context, Role role, const AgentAccount& account);

}  // namespace grid
