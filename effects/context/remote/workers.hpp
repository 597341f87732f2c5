#pragma once
// Which worker a card's jobs go to, where a runner is chosen for it.

#include "effects/context/effect_context.hpp"
#include "events/schema/transport.hpp"

namespace grid {

bool runs_elsewhere(const EffectContext& context);

/// The agents on this machine's PATH, which choose the account otherwise, say nothing of an image.
Result<> require_account_for_a_runner(const Settings& settings);

/// With all that its settings leave open filled in, as for the context's project.
Result<RunnerSettings> runner_named(const EffectContext& context, const std::string& name);
/// Differs whenever a command could find something else there.
std::string describe_runner(const EffectContext& context);
/// Whether its jobs count against this machine's cores and memory.
bool shares_this_machine(const EffectContext& context);

/// Other settings give another worker. `owner` tells it from the workspace's others.
Result<WorkerSpec> worker_of(const EffectContext& context, const RunnerSettings& runner,
                             const std::string& owner);
/// The card's own, which is noted for `dismiss_worker`.
Result<WorkerSpec> cards_worker(const EffectContext& context, WorkerPart part);
/// Does nothing if it has none. One that cannot be reached ends by itself.
void dismiss_worker(const WorkspaceContext& workspace, CardId card);

/// For the user's podman, docker or kubectl.
Environment tools_environment(const WorkspaceContext& workspace, const fs::path& root);
/// A worker has an empty one at the path of the user's, so that no path needs translating.
fs::path workers_home(const EffectContext& context);

}  // namespace grid
