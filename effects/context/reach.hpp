#pragma once
// The hosts that a card's programs may reach, in the sandbox or from a runner.

#include "effects/context/effect_context.hpp"
#include "effects/sandbox/network/network.hpp"

namespace grid {

Result<network::Reach> projects_reach(const EffectContext& context);
/// With `network` off no setting would allow a host, so refusals are not noted.
Result<network::Reach> agents_reach(const EffectContext& context, Role role,
                                    const AgentAccount& account, const Environment& variables);

/// Where the proxies of this run or step note what they refuse.
fs::path refused_hosts_of(const EffectContext& context);

}  // namespace grid
