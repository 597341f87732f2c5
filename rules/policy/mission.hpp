#pragma once
// One policy from flags, preset and settings, and the mission that follows from it. Strongest
// first: safety, the route, flags, the preset, settings, defaults.

#include "events/schema/mission.hpp"
#include "events/support/error.hpp"

namespace grid::rules {

struct MissionInput {
  std::string goal;
  PolicyFlags flags;
  PolicyFlags settings;
  bool quick = false;
  bool background = false;
};

struct MissionSetup {
  Mission mission;     // A new one has no id yet.
  std::string reason;  // For its route.
  std::vector<std::string> warnings;
  bool mode_is_open = false;  // Nothing has chosen one, and the goal is worth the question.
};

/// The background has no mode but autopilot, and a flag beats a setting that sends missions there.
bool needs_the_foreground(const PolicyFlags& flags);

/// For a new mission.
Result<MissionSetup> plan_mission(const MissionInput& input);
/// For one that is resumed: its route and preset stay, and only the flags given now apply.
Result<MissionSetup> resume_mission(const Mission& mission, const PolicyFlags& flags,
                                    bool background);

/// The type of card for this route.
std::string_view type_for(Route route);
/// The next route up. None is above the pipeline.
std::optional<Route> route_above(Route route);
/// The mission on that route, with its policy kept. Refused if the policy cannot go there.
Result<Mission> on_route(Mission mission, Route route);

}  // namespace grid::rules
