// Triage, and the one function that settles a mission's policy.

#include "events/support/text.hpp"
#include "rules/capture/triage.hpp"
#include "rules/policy/mission.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

constexpr const char* feature = "implement search";

rules::MissionSetup settled(const PolicyFlags& flags, const PolicyFlags& settings = {}) {
  return must(rules::plan_mission({feature, flags, settings}));
}

Policy policy(const PolicyFlags& flags, const PolicyFlags& settings = {}) {
  return settled(flags, settings).mission.policy;
}

Mission mission(const std::string& goal, const PolicyFlags& flags = {}) {
  return must(rules::plan_mission({goal, flags})).mission;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(triage)

BOOST_AUTO_TEST_CASE(each_goal_of_the_table_gets_its_route) {
  const std::string table = content_of(source_folder() / "tests/policy/triage.tsv");
  const std::vector<std::string_view> rows = lines_of(table);
  BOOST_TEST_REQUIRE(rows.size() > 40U);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string_view> cells = split(rows[row], '\t');
    BOOST_TEST_INFO_SCOPE(rows[row]);
    const rules::Triage found = rules::triage(cells.at(0));
    BOOST_TEST(name_of(found.route) == cells.at(2));
    if (cells[1] != "*") BOOST_TEST(name_of(found.complexity) == cells[1]);
  }
}

BOOST_AUTO_TEST_CASE(a_hazard_is_an_order_and_not_a_topic) {
  const std::vector<std::pair<const char*, Hazard>> cases{
      {"Drop the orders table", Hazard::destroys_data},
      {"- [ ] Back up, then truncate all old records", Hazard::destroys_data},
      {"Clean the repo and force-push to main", Hazard::rewrites_history},
      {"force-push main without the secret", Hazard::rewrites_history},
      {"reset the database", Hazard::destroys_data},
      {"Build it. Deploy it to production", Hazard::touches_live_system},
      {"Let users delete their accounts", Hazard::none},
      {"Delete the unused import in users.py", Hazard::none},
      {"Do not drop the orders table", Hazard::none},
      {"Never force-push", Hazard::none},
      {"Fix the crash that happens in production", Hazard::none}};
  for (const auto& [text, hazard] : cases) BOOST_TEST(rules::hazard_in(text) == hazard, text);
}

BOOST_AUTO_TEST_CASE(complexity_says_what_comes_before_the_executor) {
  BOOST_TEST((mission("bump version").course == Course{.skips_planner = true}));
  BOOST_TEST((mission("fix button color").course ==
              Course{.upscaling = Upscaling::light, .skips_planner = true}));
  BOOST_TEST((mission(feature).course == Course{.upscaling = Upscaling::standard}));
  BOOST_TEST((mission("add authentication").course ==
              Course{.scouts = true, .upscaling = Upscaling::research, .is_risky = true}));
  BOOST_TEST(!mission("bump version, plan this").course.skips_planner);
  BOOST_TEST(mission("implement search as-is").course.upscaling == Upscaling::none);
  BOOST_TEST(mission(feature, {.as_is = true}).course.upscaling == Upscaling::none);
  BOOST_TEST(mission(feature, {.scout = Scouting::automatic}).course.scouts);
  BOOST_TEST(!mission("implement search in app.py", {.scout = Scouting::automatic}).course.scouts);
}

// With the executor and the verifier, that makes three.
BOOST_AUTO_TEST_CASE(at_most_one_run_comes_before_a_small_fix) {
  for (const char* goal :
       {"Fix the crash on an empty cart", "slugify drops accents", "Handle a missing config file",
        "Fix parse_date, which returns None for ISO week dates at the start of a year",
        "Add a missing null check to the parser", "The refund total is off by one",
        "Login fails when the password has a space", "bump version, plan this"}) {
    const Mission found = mission(goal);
    const bool upscales = found.course.upscaling != Upscaling::none;
    BOOST_TEST((found.route != Route::pipeline && !found.course.scouts), goal);
    BOOST_TEST((found.course.skips_planner || !upscales), goal);
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(precedence)

BOOST_AUTO_TEST_CASE(flags_beat_the_preset_which_beats_the_defaults) {
  using enum Preset;
  const Policy autonomy{.preset = autonomous,
                        .capability_recovery = Recovery::automatic,
                        .autopilot = true,
                        .full_auto = true};
  const std::vector<std::pair<PolicyFlags, Policy>> cases{
      {{}, {}},
      {{.preset = "autonomous"}, autonomy},
      {{.full_auto = true}, autonomy},
      {{.preset = "careful"},
       {.preset = careful, .scout = Scouting::force, .review = ReviewPolicy::on}},
      {{.skip_scout = true, .review = ReviewPolicy::off, .preset = "careful"},
       {.preset = careful, .scout = Scouting::skip, .review = ReviewPolicy::off}},
      {{.skip_scout = true, .force_scout = true}, {.scout = Scouting::force}},
      {{.preset = "interactive"},
       {.preset = interactive, .mode = Mode::hands_on, .confirm = true, .verbose = true}},
      {{.autopilot = true, .preset = "interactive"}, {.preset = interactive, .autopilot = true}},
      {{.full_auto = true, .preset = "balanced"}, {.autopilot = true, .full_auto = true}},
      {{.confirm = true, .preset = "autonomous", .capability_recovery = "off"},
       {.preset = autonomous, .mode = Mode::hands_on, .confirm = true}},
      {{.commit = CommitPolicy::off, .kanban = Kanban::off, .verbose = true, .preset = "delivery"},
       {.preset = delivery,
        .commit = CommitPolicy::off,
        .review = ReviewPolicy::on,
        .capability_recovery = Recovery::automatic,
        .kanban = Kanban::off,
        .verbose = true}}};
  for (std::size_t row = 0; row < cases.size(); ++row) {
    BOOST_TEST_INFO_SCOPE("row " << row);
    const rules::MissionSetup found = settled(cases[row].first);
    BOOST_TEST((found.mission.policy == cases[row].second));
    BOOST_TEST(found.mission.route == Route::flow);
    BOOST_TEST(found.warnings.empty());
  }
}

BOOST_AUTO_TEST_CASE(settings_yield_to_a_preset_and_to_flags) {
  const PolicyFlags settings{.review = ReviewPolicy::off, .parallel = 2, .preset = "autonomous"};
  BOOST_TEST(policy({}, settings).preset == Preset::autonomous);
  BOOST_TEST(policy({.preset = "careful"}, settings).review == ReviewPolicy::on);
  BOOST_TEST(!policy({.preset = "careful"}, settings).full_auto);
  BOOST_TEST(policy({.preset = "careful"}, settings).parallel == 2U);
  BOOST_TEST(policy({.parallel = 5}, settings).parallel == 5U);
}

BOOST_AUTO_TEST_CASE(what_can_fall_back_warns_once) {
  for (const PolicyFlags& flags :
       std::vector<PolicyFlags>{{.preset = "fast"},
                                {.reasoning = "deep"},
                                {.capability_recovery = "yes"},
                                {.confirm = true, .verbose = true, .autopilot = true}}) {
    const rules::MissionSetup found = settled(flags);
    BOOST_TEST(found.warnings.size() == 1U);
    BOOST_TEST((found.mission.policy == Policy{.autopilot = flags.autopilot}));
  }
}

BOOST_AUTO_TEST_CASE(what_cannot_is_an_error) {
  const std::vector<std::pair<rules::MissionInput, ErrorKind>> cases{
      {{" "}, ErrorKind::usage},
      {{feature, {.ux_gate = 101}}, ErrorKind::usage},
      {{feature, {.review = ReviewPolicy::max, .reasoning = "inherit"}}, ErrorKind::usage},
      {{.goal = feature, .flags = {.confirm = true}, .background = true}, ErrorKind::usage},
      {{"add authentication", {.review = ReviewPolicy::off}}, ErrorKind::refused},
      {{"drop the orders table", {.route = RouteChoice::simple}}, ErrorKind::refused}};
  for (const auto& [order, kind] : cases)
    BOOST_TEST(error_of(rules::plan_mission(order)).kind == kind, order.goal);
}

BOOST_AUTO_TEST_CASE(safety_beats_quick_and_a_pin_beats_triage) {
  const auto quick = [](const char* goal) {
    return must(rules::plan_mission({.goal = goal, .quick = true})).mission.route;
  };
  BOOST_TEST(quick(feature) == Route::simple);
  BOOST_TEST(quick("drop the orders table") == Route::pipeline);
  BOOST_TEST(mission("add authentication", {.route = RouteChoice::flow}).route == Route::flow);
}

BOOST_AUTO_TEST_CASE(the_mode_is_asked_for_only_where_nothing_has_chosen) {
  BOOST_TEST(settled({}).mode_is_open);
  BOOST_TEST(!settled({.preset = "delivery"}).mode_is_open);
  BOOST_TEST(!settled({}, {.mode = Mode::guided}).mode_is_open);
  BOOST_TEST(!must(rules::plan_mission({"bump version"})).mode_is_open);
}

BOOST_AUTO_TEST_CASE(a_resume_keeps_route_and_preset_and_applies_only_its_own_flags) {
  const Mission begun =
      mission(feature, {.ux_gate = 80, .preset = "careful", .reasoning = "shadow"});
  const auto resumed = [&](const PolicyFlags& flags) {
    return rules::resume_mission(begun, flags, false);
  };
  BOOST_TEST((must(resumed({})).mission == begun));
  BOOST_TEST((must(resumed({.preset = "careful"})).mission == begun));
  BOOST_TEST(error_of(resumed({.preset = "delivery"})).code == "preset_locked");
  BOOST_TEST(error_of(resumed({.route = RouteChoice::pipeline})).code == "route_locked");
  BOOST_TEST(must(resumed({.full_auto = true})).mission.policy.preset == Preset::careful);
  BOOST_TEST(must(resumed({.mode = Mode::guided})).mission.mode == Mode::guided);
  const Policy changed = must(resumed({.review = ReviewPolicy::max, .ux_gate = 0})).mission.policy;
  BOOST_TEST(changed.review == ReviewPolicy::max);
  BOOST_TEST(changed.ux_gate == 0U);
  BOOST_TEST(changed.reasoning == Reasoning::shadow);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
