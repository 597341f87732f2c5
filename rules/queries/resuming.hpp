#pragma once
// Which mission a request goes on with, and how.

#include <functional>

#include "rules/queries/launch.hpp"
#include "rules/state/world.hpp"

namespace grid::rules {

/// Whether the mission is kept in the folder that the request's `--output-dir` names.
using IsInOutputDir = std::function<bool(const Card&)>;

/// The mission that the card is, or is a subcard of.
Result<CardId> resumable_mission(const World& world, const Card& named);

/// For a request that names no card. 0 if it starts a new mission.
Result<CardId> mission_to_resume(const World& world, std::optional<ProjectId> project,
                                 const RunRequest& ask, const BlobReader& read,
                                 const IsInOutputDir& is_in_output_dir);

struct Resumption {
  ResumeMission action;
  MissionSetup setup;
};

Result<Resumption> plan_resumption(const World& world, const Card& card, const RunRequest& ask,
                                   const ShellSettings& shell,
                                   const IsInOutputDir& is_in_output_dir);

}  // namespace grid::rules
