#include "actors/desk/launch.hpp"

#include "events/text.hpp"

namespace grid::actors {

bool goes_to_background(const RunRequest& ask, const Settings& project,
                        const ShellSettings& shell) {
  const bool by_default = shell.daemon_mode.value_or(project.daemon_mode);
  return ask.background || (by_default && !rules::needs_the_foreground(ask.flags));
}

Result<rules::Settled> plan_launch(const RunRequest& ask, const Settings& project,
                                   const ShellSettings& shell) {
  GRID_TRY(check_text(ask.goal, "the goal"));
  const rules::Order order{.goal = ask.goal,
                           .flags = ask.flags,
                           .settings = project.policy,
                           .quick = ask.quick,
                           .background = goes_to_background(ask, project, shell)};
  return rules::plan_mission(order);
}

Preview preview_of(rules::Settled settled) {
  const Mission& mission = settled.mission;
  return {.route = mission.route,
          .complexity = mission.complexity,
          .reason = std::move(settled.reason),
          .preset = mission.policy.preset,
          .policy = mission.policy,
          .warnings = std::move(settled.warnings),
          .course = mission.course,
          .mode_is_open = settled.mode_is_open,
          .background = mission.background};
}

}  // namespace grid::actors
