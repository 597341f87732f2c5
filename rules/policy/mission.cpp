#include "rules/policy/mission.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/capture/triage.hpp"

namespace grid::rules {
namespace {

using Warnings = std::vector<std::string>;

constexpr std::uint32_t best_score = 100;

/// Nothing if it was not given, or is no such value.
template <class Enum>
std::optional<Enum> lenient(const std::string& typed, std::string_view what, Warnings& warnings) {
  if (typed.empty()) return std::nullopt;
  const Result<Enum> parsed = parse_enum<Enum>(typed, what);
  if (parsed) return *parsed;
  warnings.push_back(
      fmt::format("{}, so it is ignored; {}", parsed.error().message, parsed.error().hint));
  return std::nullopt;
}

void become_autonomous(Policy& policy, bool full_auto) {
  policy.mode = Mode::autopilot;
  policy.autopilot = true;
  policy.full_auto |= full_auto;
  policy.confirm = false;
  policy.verbose = false;
}

void become_interactive(Policy& policy, const PolicyFlags& flags) {
  policy.autopilot = false;
  policy.full_auto = false;
  policy.verbose |= flags.verbose;
  if (flags.mode) policy.mode = *flags.mode;
  if (flags.confirm) policy.mode = Mode::hands_on;
  policy.confirm = policy.mode == Mode::hands_on;
}

bool asks_for_autonomy(const PolicyFlags& flags) {
  return flags.autopilot || flags.full_auto || flags.mode == Mode::autopilot;
}

bool asks_for_stops(const PolicyFlags& flags) {
  return flags.confirm || flags.mode.value_or(Mode::autopilot) != Mode::autopilot;
}

void apply(Policy& policy, Preset preset) {
  policy.preset = preset;
  if (preset == Preset::autonomous || preset == Preset::delivery) {
    become_autonomous(policy, /*full_auto=*/true);
    policy.capability_recovery = Recovery::automatic;
  }
  if (preset == Preset::careful || preset == Preset::delivery) policy.review = ReviewPolicy::on;
  if (preset == Preset::careful) policy.scout = Scouting::force;
  if (preset == Preset::delivery) {
    policy.kanban = Kanban::automatic;
    policy.commit = CommitPolicy::after;
  }
  if (preset == Preset::interactive) become_interactive(policy, {.confirm = true, .verbose = true});
}

void apply_interaction(Policy& policy, const PolicyFlags& flags, Warnings& warnings) {
  const bool interacts = asks_for_stops(flags) || flags.verbose;
  if (interacts && asks_for_autonomy(flags)) {
    warnings.emplace_back("both autonomy and interaction were asked for, and autonomy wins");
  }
  if (asks_for_autonomy(flags)) return become_autonomous(policy, flags.full_auto);
  if (interacts) become_interactive(policy, flags);
}

void apply(Policy& policy, const PolicyFlags& flags, Warnings& warnings) {
  policy.route = flags.route.value_or(policy.route);
  policy.scout = flags.scout.value_or(policy.scout);
  if (flags.skip_scout) policy.scout = Scouting::skip;
  if (flags.force_scout || flags.scout == Scouting::force) policy.scout = Scouting::force;
  policy.commit = flags.commit.value_or(policy.commit);
  policy.review = flags.review.value_or(policy.review);
  policy.reasoning =
      lenient<Reasoning>(flags.reasoning, "reasoning mode", warnings).value_or(policy.reasoning);
  policy.capability_recovery =
      lenient<Recovery>(flags.capability_recovery, "recovery mode", warnings)
          .value_or(policy.capability_recovery);
  policy.ux_gate = flags.ux_gate.value_or(policy.ux_gate);
  policy.handoff |= flags.handoff;
  policy.kanban = flags.kanban.value_or(policy.kanban);
  if (!flags.output_dir.empty()) policy.output_dir = flags.output_dir;
  if (flags.budget) policy.budget = flags.budget;
  if (flags.parallel != 0) policy.parallel = flags.parallel;
  policy.eager |= flags.eager;
  policy.as_is |= flags.as_is;
  apply_interaction(policy, flags, warnings);
}

std::optional<Preset> preset_in(const PolicyFlags& flags, Warnings& warnings) {
  if (flags.preset.empty() && flags.full_auto) return Preset::autonomous;
  if (flags.preset.empty()) return std::nullopt;
  return lenient<Preset>(flags.preset, "preset", warnings).value_or(Preset::balanced);
}

Policy policy_of(const MissionInput& input, Warnings& warnings) {
  Policy policy;
  const std::optional<Preset> chosen = preset_in(input.flags, warnings);
  if (!chosen) apply(policy, preset_in(input.settings, warnings).value_or(Preset::balanced));
  apply(policy, input.settings, warnings);
  if (chosen) apply(policy, *chosen);
  apply(policy, input.flags, warnings);
  return policy;
}

Result<> go_to_background(Mission& mission, const PolicyFlags& flags) {
  if (!asks_for_autonomy(flags) && asks_for_stops(flags)) {
    return bad_input("contradictory_flags", "a background mission runs in autopilot",
                     "leave out --confirm and --mode, or use `gridctl run --detach`");
  }
  mission.background = true;
  mission.policy.mode = Mode::autopilot;
  mission.policy.confirm = false;
  return {};
}

Result<> check_policy(const Mission& mission) {
  const Policy& policy = mission.policy;
  if (policy.ux_gate > best_score) {
    return bad_input("bad_ux_gate", "the UX gate is off, or a score from 1 to 100",
                     "try --ux-gate 80");
  }
  if (policy.review == ReviewPolicy::max && policy.reasoning == Reasoning::inherit) {
    return bad_input("contradictory_flags",
                     "--review max sets the reviewer's effort, and --reasoning inherit sets none",
                     "use --review on, or --reasoning adaptive");
  }
  if (policy.review == ReviewPolicy::off && mission.route == Route::pipeline) {
    return refused("review_required", "this needs the pipeline route, whose review cannot be off",
                   "use --review on, or pin a smaller route with --route flow");
  }
  return {};
}

std::optional<Route> pinned(RouteChoice choice) {
  if (choice == RouteChoice::automatic) return std::nullopt;
  if (choice == RouteChoice::simple) return Route::simple;
  return choice == RouteChoice::flow ? Route::flow : Route::pipeline;
}

Result<> choose_route(MissionSetup& setup, const MissionInput& input, const Triage& found) {
  Mission& mission = setup.mission;
  const bool needs_a_plan = found.hazard != Hazard::none || found.wants_plan;
  mission.route = found.route;
  setup.reason = found.reason;
  if (const auto route = pinned(mission.policy.route)) {
    if (*route == Route::simple && needs_a_plan) {
      return refused("route_too_small",
                     fmt::format("the simple route makes no plan, and this goal {}",
                                 found.wants_plan ? "asks for one" : describe(found.hazard)),
                     "it needs --route flow or --route pipeline");
    }
    mission.route = *route;
    setup.reason = "the route is pinned; " + found.reason;
  } else if (input.quick && !needs_a_plan) {
    mission.route = Route::simple;
    setup.reason = "it is a quick mission; " + found.reason;
  } else if (input.quick) {
    setup.warnings.emplace_back("this goal needs a plan, so it is not run as a quick mission");
  }
  if (mission.route == Route::simple && needs_a_plan) {
    mission.route = Route::flow;
    setup.reason += ", and a plan is asked for";
  }
  return {};
}

Upscaling upscaling_for(const Mission& mission, const MissionInput& input, const Triage& found) {
  const bool is_as_is = mission.policy.as_is || found.is_as_is || input.quick;
  if (is_as_is || mission.route == Route::simple) return Upscaling::none;
  if (mission.route == Route::pipeline) return Upscaling::research;
  // Of a fix, the upscaler would only read the code that the planner reads next.
  if (difficulty_of(found.complexity) == Difficulty::easy)
    return found.wants_plan ? Upscaling::none : Upscaling::light;
  const bool is_a_fix = found.complexity == Complexity::medium && !found.is_new;
  return is_a_fix ? Upscaling::none : Upscaling::standard;
}

/// Left to itself, only the pipeline scouts.
bool scouts(const Mission& mission, const MissionInput& input, const Triage& found) {
  if (mission.policy.scout != Scouting::automatic) return mission.policy.scout == Scouting::force;
  const bool was_asked = input.flags.scout || input.settings.scout;
  return was_asked ? !found.names_files : mission.route == Route::pipeline;
}

Course course_of(const Mission& mission, const MissionInput& input, const Triage& found) {
  const bool is_small = mission.route == Route::flow &&
                        difficulty_of(found.complexity) == Difficulty::easy && !found.wants_plan;
  return {.scouts = scouts(mission, input, found),
          .upscaling = upscaling_for(mission, input, found),
          .skips_planner = mission.route == Route::simple || is_small,
          .is_risky = found.is_risky,
          .hazard = found.hazard};
}

Result<> keep_route_and_preset(const Mission& mission, const PolicyFlags& flags,
                               Warnings& warnings) {
  const auto preset = lenient<Preset>(flags.preset, "preset", warnings);
  if (preset && *preset != mission.policy.preset) {
    return refused(
        "preset_locked",
        fmt::format("mission {} keeps its preset, {}", mission.id, name_of(mission.policy.preset)),
        "give single flags instead, or reject it and start again");
  }
  const auto route = pinned(flags.route.value_or(RouteChoice::automatic));
  if (route && *route != mission.route) {
    return refused(
        "route_locked",
        fmt::format("mission {} keeps its route, {}", mission.id, name_of(mission.route)),
        "leave out --route; with --route auto it is promoted if it needs to be");
  }
  return {};
}

}  // namespace

bool needs_the_foreground(const PolicyFlags& flags) {
  Warnings said_later;
  return asks_for_stops(flags) || preset_in(flags, said_later) == Preset::interactive;
}

Result<MissionSetup> plan_mission(const MissionInput& input) {
  if (trim(input.goal).empty()) {
    return bad_input("empty_text", "the goal is empty", "say in a few words what should be done");
  }
  const Triage found = triage(input.goal);
  MissionSetup setup{.mission = {.complexity = found.complexity}};
  Mission& mission = setup.mission;
  mission.policy = policy_of(input, setup.warnings);
  if (input.background) GRID_TRY(go_to_background(mission, input.flags));
  GRID_TRY(choose_route(setup, input, found));
  GRID_TRY(check_policy(mission));
  mission.mode = mission.policy.mode;
  mission.course = course_of(mission, input, found);
  if (mission.route == Route::simple && !input.flags.capability_recovery.empty() &&
      mission.policy.capability_recovery != Recovery::off) {
    setup.warnings.emplace_back("capability recovery does nothing on the simple route");
  }
  setup.mode_is_open = mission.mode == Mode::autopilot && !mission.policy.autopilot &&
                       !mission.background && !input.quick &&
                       found.complexity != Complexity::trivial;
  return setup;
}

Result<MissionSetup> resume_mission(const Mission& mission, const PolicyFlags& flags,
                                    bool background) {
  MissionSetup setup{.mission = mission, .reason = "it is resumed on its route"};
  GRID_TRY(keep_route_and_preset(mission, flags, setup.warnings));
  Policy& policy = setup.mission.policy;
  apply(policy, flags, setup.warnings);
  policy.output_dir = mission.policy.output_dir;  // On a resume it only names the mission.
  setup.mission.background = (mission.background || background) && policy.mode == Mode::autopilot;
  GRID_TRY(check_policy(setup.mission));
  setup.mission.mode = policy.mode;
  Course& course = setup.mission.course;
  if (policy.scout != Scouting::automatic) course.scouts = policy.scout == Scouting::force;
  if (policy.as_is) course.upscaling = Upscaling::none;
  return setup;
}

std::string_view type_for(Route route) {
  if (route == Route::simple) return "agent";
  return route == Route::flow ? "auto" : "master";
}

std::optional<Route> route_above(Route route) {
  if (route == Route::pipeline) return std::nullopt;
  return route == Route::simple ? Route::flow : Route::pipeline;
}

Result<Mission> on_route(Mission mission, Route route) {
  const bool is_pipeline = route == Route::pipeline;
  mission.route = route;
  if (mission.policy.route != RouteChoice::automatic) {
    mission.policy.route = is_pipeline ? RouteChoice::pipeline : RouteChoice::flow;
  }
  if (difficulty_of(mission.complexity) == Difficulty::easy)
    mission.complexity = Complexity::medium;
  if (is_pipeline && mission.complexity != Complexity::massive)
    mission.complexity = Complexity::complex;
  mission.course.skips_planner = false;
  GRID_TRY(check_policy(mission));
  return mission;
}

}  // namespace grid::rules
