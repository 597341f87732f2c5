#pragma once
// The jobs that have a card's programs run on its runner. Each takes a program as it would run
// here, before any sandbox.

#include "effects/agents/agent.hpp"
#include "effects/context/effect_context.hpp"
#include "effects/testing/reports.hpp"
#include "events/schema/transport.hpp"

namespace grid {

Result<JobSpec> agents_trip(const EffectContext& context, Role role, const AgentAccount& account,
                            const AgentOrder& order, Program program);

struct RemoteCommand {
  RemoteKind kind = RemoteKind::plain;
  testing::Harness harness;  // These two are for tests.
  std::vector<SuiteResult> only;
  std::uint16_t port = 0;  // Of a server.
};
Result<JobSpec> commands_trip(const EffectContext& context, Program program,
                              const RemoteCommand& command);

/// To its end. The folder `state` goes along, and comes home with the tree's changes.
Result<Finished> run_hook_elsewhere(const EffectContext& context, Program program,
                                    const fs::path& state);

}  // namespace grid
