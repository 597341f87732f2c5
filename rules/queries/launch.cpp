#include "rules/queries/launch.hpp"

#include "events/support/text.hpp"

namespace grid::rules {

bool goes_to_background(const RunRequest& ask, const Settings& project,
                        const ShellSettings& shell) {
  const bool by_default = shell.daemon_mode.value_or(project.daemon_mode);
  return ask.background || (by_default && !needs_the_foreground(ask.flags));
}

Result<MissionSetup> plan_launch(const RunRequest& ask, const Settings& project,
                                 const ShellSettings& shell) {
  GRID_TRY(check_text(ask.goal, "the goal"));
  return plan_mission({.goal = ask.goal,
                       .flags = ask.flags,
                       .settings = project.policy,
                       .quick = ask.quick,
                       .background = goes_to_background(ask, project, shell)});
}

Preview preview_of(MissionSetup setup) {
  const Mission& mission = setup.mission;
  return {.route = mission.route,
          .complexity = mission.complexity,
          .reason = std::move(setup.reason),
          .preset = mission.policy.preset,
          .policy = mission.policy,
          .warnings = std::move(setup.warnings),
          .course = mission.course,
          .mode_is_open = setup.mode_is_open,
          .background = mission.background};
}

}  // namespace grid::rules
