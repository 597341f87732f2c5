#pragma once
// What it takes to start a card's agent, for a run or for a person.

#include "effects/context/effect_context.hpp"

namespace grid {

/// Without a credential that it had, the agent would fall back on another, which others pay for.
Result<> require_credentials(const EffectContext& context, const AgentAccount& account,
                             const AgentOrder& order);

/// With the project's variables, and Grid's own for the card.
Program cards_agent(const EffectContext& context, const AgentAccount& account,
                    const AgentOrder& order);

/// That it is installed, is new enough, and has the right login. Returns its version, if known.
Result<std::string> check_agent(const AgentAccount& account, const AgentOrder& order,
                                const Program& program);

}  // namespace grid
