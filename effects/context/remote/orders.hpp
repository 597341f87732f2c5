#pragma once
// From a program, as it would run here, to the order for a worker.

#include "effects/context/effect_context.hpp"
#include "effects/runners/job.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "events/schema/transport.hpp"

namespace grid {

/// The shell's variables describe this machine, so only those that `pass` names stay, with all that
/// Grid has set itself. The PATH is then Grid's programs alone, and the worker adds the image's.
Environment for_a_worker(const EffectContext& context, const WorkerSpec& worker,
                         Environment variables, const std::vector<std::string>& pass);

/// What the sandbox would show with those mounts. What lies outside the worker's volumes is for
/// its image to have.
std::vector<Cargo> cargo_for(const std::vector<sandbox::Mount>& mounts, const WorkerSpec& worker);

/// `program` has such variables. The package settings go along, and its folder if that is a
/// worktree.
Result<TripLeg> leg_for(const EffectContext& context, const WorkerSpec& worker, RemoteKind kind,
                        const Program& program, const network::Reach& reach);

/// The courier's job. `input` is that of the program there.
JobSpec spec_of(const EffectContext& context, const Trip& trip, std::string input);

}  // namespace grid
