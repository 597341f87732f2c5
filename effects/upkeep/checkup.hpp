#pragma once
// What `doctor` finds on the machine. Nothing here changes anything.

#include "effects/context/effect_context.hpp"
#include "effects/context/workspace_context.hpp"

namespace grid {

/// With the error's own next step, or else with `hint`.
Diagnosis diagnosis_of(std::string subject, const Error& error, std::string hint);

/// Free space, git, the workspace's settings, its accounts' agents and the sandbox.
std::vector<Diagnosis> examine_machine(const WorkspaceContext& workspace, const rules::World& world,
                                       const Environment& environment);

/// The base branch, settings and forge of one whose repository is in its place.
std::vector<Diagnosis> examine_project(const WorkspaceContext& workspace, const ProjectPlace& place,
                                       const rules::Project& project);

/// `project` is one that EffectContext::for_project has made. Runs nothing.
Diagnosis examine_commands(const EffectContext& project, const std::string& name);

/// Starts a worker there, as that project would, and ends it.
Diagnosis examine_runner(const EffectContext& project, const std::string& name);

}  // namespace grid
