// Missions: routes, modes, waves, gap planning, reasoning, budgets and stopping.

#include "rules/mission/budget.hpp"
#include "rules/mission/policy.hpp"
#include "tests/rules/story.hpp"

namespace grid::test {
namespace {

const Finding stub{FindingKind::stub, "cart.py", 2};

PlannedSubcard part(std::vector<std::uint32_t> blocked_by = {},
                    std::vector<std::string> files = {}) {
  return {.title = "A part",
          .text = {{"part"}},
          .blocked_by = std::move(blocked_by),
          .files = std::move(files)};
}

ReportFacts report_with(const std::function<void(ReportFacts&)>& change) {
  ReportFacts report = good_report();
  change(report);
  return report;
}

ReportFacts plan_of(const std::vector<PlannedSubcard>& parts) {
  return report_with([&](ReportFacts& report) { report.subcards = parts; });
}

ReportFacts reversible_question() {
  return {.ask = Question{
              CheckpointKind::decision, DecisionClass::reversible, {"Colour?"}, {}, Note{"teal"}}};
}

class Campaign : public Story {
 public:
  void given_goal(const std::string& goal, const PolicyFlags& flags = {}, bool background = false) {
    must(try_goal(goal, flags, background));
  }

  Result<> try_goal(const std::string& goal, const PolicyFlags& flags, bool background) {
    const auto settled =
        must(rules::plan_mission({.goal = goal, .flags = flags, .background = background}));
    return attempt(FileCard{.project = 1,
                            .title = "A goal",
                            .start = true,
                            .is_mission = true,
                            .launch = Launch{settled.mission, settled.reason}});
  }

  /// The masterplan is card 1, and its subcards count from 2.
  void given_pipeline(const std::vector<PlannedSubcard>& parts, PolicyFlags flags = {}) {
    flags.route = RouteChoice::pipeline;
    given_goal("implement search", flags);
    play_until_run(Role::planner);
    run_reports(plan_of(parts));
  }

  void given_settings(const std::function<void(Settings&)>& change) {
    Settings settings = project_settings();
    change(settings);
    when(ConfigureProject{1, settings});
  }

  void finish(CardId card) {
    id = card;
    play_on();
  }

  void fail_checks(int times) {
    for (int time = 0; time < times; ++time) check_finds({stub});
  }

  std::string roles() const {
    std::string names;
    for (const RunStarted& run : all<RunStarted>()) names += std::string(name_of(run.role)) + " ";
    return names;
  }

  /// The subcards at work.
  std::string busy() const {
    std::string ids;
    for (const CardId subcard : world.card(1)->subcards) {
      if (world.card(subcard)->is_busy()) ids += std::to_string(subcard);
    }
    return ids;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(routes, Campaign)

BOOST_AUTO_TEST_CASE(each_route_runs_its_own_roles) {
  for (const auto& [goal, wanted] : std::vector<std::pair<const char*, const char*>>{
           {"bump version", "executor verifier "},
           {"fix button color", "upscaler executor verifier "},
           {"implement search", "upscaler planner executor verifier "},
           {"add authentication", "scout upscaler planner executor reviewer verifier "}}) {
    Campaign mission;
    mission.given_goal(goal);
    mission.play_on();
    BOOST_TEST(mission.roles() == wanted);
    BOOST_TEST((mission.card().resolution == Resolution::done));
  }
}

BOOST_AUTO_TEST_CASE(the_simple_route_has_one_repair) {
  given_goal("bump version");
  fail_checks(2);
  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_CASE(a_mission_climbs_one_route_at_a_time_and_keeps_its_work) {
  given_goal("bump version");
  play_until_run(Role::executor);
  run_reports({.escalate = Note{"bigger"}});
  BOOST_TEST(card().mission->route == Route::flow);
  BOOST_TEST(card().tree->tip == "commit-1");

  play_until_run(Role::planner);
  run_reports(report_with([](ReportFacts& plan) { plan.outline.tasks.resize(6); }));
  BOOST_TEST(card().mission->route == Route::pipeline);
  BOOST_TEST(card().fixed->role == TypeRole::master);

  play_until_run(Role::planner);
  run_reports({.escalate = Note{"bigger still"}});
  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_CASE(a_pinned_route_stops_and_names_the_one_it_needs) {
  given_goal("bump version", {.route = RouteChoice::simple});
  play_until_run(Role::executor);
  run_reports({.escalate = Note{"bigger"}});
  BOOST_TEST(has(card().checkpoint->message.text, "needs the flow route"));
  when(ResumeMission{{.route = RouteChoice::flow}});
  play_on();
  BOOST_TEST(roles() == "executor planner executor verifier ");
}

BOOST_AUTO_TEST_CASE(an_oversized_subcard_goes_back_to_the_planner) {
  PlannedSubcard wide = part();
  wide.widest_task = 6;
  given_pipeline({wide});
  BOOST_TEST(card().subcards.empty());
  BOOST_TEST(has(all<FeedbackGiven>().back().message.text, "too large"));
}

BOOST_AUTO_TEST_CASE(only_a_material_finding_starts_a_repair) {
  const auto found = [](Severity severity, bool is_complete) {
    return report_with([&](ReportFacts& review) {
      review.findings = {{.severity = severity, .is_complete = is_complete}};
    });
  };
  given_goal("bump version", {.review = ReviewPolicy::on});
  play_until_run(Role::reviewer);
  run_reports(found(Severity::major, true));
  play_until_run(Role::reviewer);
  run_reports(found(Severity::major, true));
  BOOST_TEST(roles() == "executor reviewer executor reviewer ");
  BOOST_TEST(waits_at(CheckpointKind::review));

  for (const Severity severity : {Severity::major, Severity::critical}) {
    given_goal("bump version", {.review = ReviewPolicy::on});
    play_until_run(Role::reviewer);
    run_reports(found(severity, false));
    BOOST_TEST(card().stage == (severity == Severity::major ? Stage::deliver : Stage::review));
  }
}

BOOST_AUTO_TEST_CASE(the_same_failure_twice_stops_it_and_a_resume_keeps_the_counters) {
  given_goal("implement search");
  for (int time = 0; time < 2; ++time) {
    play_until_run(Role::executor);
    run_ends({.ending = Ending::failed, .signature = 7});
  }
  BOOST_TEST(has(card().checkpoint->message.text, "twice running"));
  BOOST_TEST(card().mission->route == Route::flow);
  when(ResumeMission{});
  play_until_run(Role::executor);
  BOOST_TEST(card().progress.with(Role::executor).repairs == 1U);
  BOOST_TEST(run().conversation == run().run);  // After a crash it is a fresh one.
}

BOOST_AUTO_TEST_CASE(reasoning_is_applied_recorded_or_left_to_the_agent) {
  const auto review = [&](const PolicyFlags& flags) {
    given_goal("implement search", flags);
    play_until_run(Role::reviewer);
    return run();
  };
  BOOST_TEST(review({.review = ReviewPolicy::on}).effort == Effort::high);
  BOOST_TEST(review({.review = ReviewPolicy::max}).effort == Effort::max);
  const RunStarted shadowed = review({.review = ReviewPolicy::on, .reasoning = "shadow"});
  BOOST_TEST(shadowed.effort == Effort::medium);
  BOOST_TEST(has(shadowed.reason, "would be high"));
  BOOST_TEST(review({.review = ReviewPolicy::on, .reasoning = "inherit"}).inherits_effort);
}

BOOST_AUTO_TEST_CASE(the_same_gap_twice_raises_the_effort_and_then_the_model) {
  given_goal("fix button color", {.reasoning = "shadow", .capability_recovery = "auto"});
  fail_checks(2);
  play_until_run(Role::executor);
  BOOST_TEST(run().effort == Effort::medium);
  BOOST_TEST(run().model == "sonnet");
  fail_checks(1);
  when(Retry{});
  fail_checks(1);
  play_until_run(Role::executor);
  BOOST_TEST(run().model == "opus");

  given_goal("fix button color", {.reasoning = "shadow", .capability_recovery = "shadow"});
  fail_checks(2);
  play_until_run(Role::executor);
  BOOST_TEST(run().effort == Effort::low);
  BOOST_TEST(!all<CapabilityRaised>().back().applied);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(modes, Campaign)

BOOST_AUTO_TEST_CASE(hands_on_stops_at_the_directive_the_plan_and_the_review) {
  given_goal("implement search", {.confirm = true});
  play_on();
  when(RequestChanges{{"Shorter"}});
  for (const auto kind :
       {CheckpointKind::directive, CheckpointKind::plan, CheckpointKind::review}) {
    play_on();
    BOOST_TEST_REQUIRE(waits_at(kind), kind);
    when(approval());
  }
  play_on();
  BOOST_TEST(roles() == "upscaler upscaler planner executor verifier ");
}

BOOST_AUTO_TEST_CASE(guided_asks_two_questions_and_stops_at_the_review) {
  given_goal("implement search", {.mode = Mode::guided});
  for (int question = 1; question <= 3; ++question) {
    play_until_run(Role::executor);
    run_reports(reversible_question());
    BOOST_TEST(waits_at(CheckpointKind::decision) == (question <= 2));
    if (card().checkpoint) when(Answer{{"red"}});
  }
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::review));
  when(ResumeMission{{.mode = Mode::autopilot}});
  BOOST_TEST(card().stage == Stage::deliver);
}

BOOST_AUTO_TEST_CASE(a_hazard_stops_at_the_plan_gate_in_autopilot_too) {
  given_goal("drop the orders table");
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::plan));
  when(ResumeMission{{.autopilot = true}});
  BOOST_TEST(waits_at(CheckpointKind::plan));

  given_goal("implement search");
  play_until_run(Role::planner);
  run_reports(report_with([](ReportFacts& plan) { plan.hazard = Hazard::rewrites_history; }));
  BOOST_TEST(has(card().checkpoint->message.text, "rewrites git history"));
}

BOOST_AUTO_TEST_CASE(the_subcards_of_a_plan_that_was_sent_back_never_run) {
  given_pipeline({part()}, {.confirm = true, .as_is = true});
  when(RequestChanges{{"Drop nothing"}});
  play_on();
  when(approval());
  BOOST_TEST((world.card(2)->resolution == Resolution::dropped));
}

BOOST_AUTO_TEST_CASE(hands_on_stops_at_a_plan_for_gaps) {
  given_pipeline({part()}, {.confirm = true, .as_is = true});
  when(approval());
  id = 2;
  fail_checks(3);
  id = 1;
  play_until_run(Role::planner);
  run_reports(plan_of({part()}));
  BOOST_TEST(waits_at(CheckpointKind::plan));
  BOOST_TEST(!world.card(3)->is_busy());
}

BOOST_AUTO_TEST_CASE(a_subcard_of_an_autopilot_mission_decides_what_is_reversible) {
  given_pipeline({part()});
  id = 2;
  play_until_run(Role::executor);
  run_reports(reversible_question());
  BOOST_TEST(all<DecisionMade>().size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(waves, Campaign)

BOOST_AUTO_TEST_CASE(the_next_wave_waits_for_all_of_this_one_unless_it_is_eager) {
  for (const bool eager : {false, true}) {
    Campaign mission;
    mission.given_pipeline({part(), part(), part({0})}, {.eager = eager});
    BOOST_TEST(mission.busy() == "23");
    mission.finish(2);
    BOOST_TEST(mission.busy() == (eager ? "34" : "3"));
    for (const CardId card : {3, 4, 1}) mission.finish(card);
    BOOST_TEST(
        mission.roles().ends_with("executor executor executor integrator reviewer verifier "));
    BOOST_TEST(mission.all<WaveFinished>().size() == 2U);
  }
}

BOOST_AUTO_TEST_CASE(parallel_bounds_a_wave) {
  given_pipeline({part(), part(), part()}, {.parallel = 2});
  BOOST_TEST(busy() == "23");
  finish(3);
  BOOST_TEST(busy() == "24");
}

BOOST_AUTO_TEST_CASE(one_that_is_blocked_in_its_turn_gives_that_up) {
  given_pipeline({part(), part()}, {.parallel = 1});
  id = 2;
  when(EditCard{.changes = {.blocked_by = CardIds{{3}}}});
  play_on();
  id = 1;
  when(Proceed{});
  BOOST_TEST(busy() == "3");
}

BOOST_AUTO_TEST_CASE(two_that_name_one_file_take_turns) {
  given_pipeline({part({}, {"a.py"}), part({}, {"b.py", "a.py"}), part({}, {"c.py"})});
  BOOST_TEST(busy() == "24");
  finish(2);
  BOOST_TEST(busy() == "34");
}

BOOST_AUTO_TEST_CASE(one_at_a_checkpoint_holds_up_only_what_depends_on_it) {
  given_pipeline({part(), part(), part({0}), part({1})});
  finish(3);
  id = 2;
  play_until_run(Role::executor);
  run_reports({.ask = Question{CheckpointKind::human_action}});
  BOOST_TEST(busy() == "5");
  when(approval());
  BOOST_TEST(busy() == "25");
}

BOOST_AUTO_TEST_CASE(guided_stops_after_each_wave) {
  given_pipeline({part(), part({0})}, {.mode = Mode::guided});
  finish(2);
  id = 1;
  BOOST_TEST((card().checkpoint && card().checkpoint->subject == Subject::wave));
  when(ResumeMission{{.mode = Mode::hands_on}});
  BOOST_TEST(busy() == "");
  when(approval());
  BOOST_TEST(busy() == "3");
}

BOOST_AUTO_TEST_CASE(wiring_that_a_later_wave_may_do_is_no_gap_yet) {
  given_pipeline({part(), part({0})});
  for (const CardId subcard : {2, 3}) {
    id = subcard;
    check_finds({{FindingKind::unwired, "db.py"}});
    BOOST_TEST(card().progress.verification->gaps.size() == subcard - 2);
    play_on();
  }
}

BOOST_AUTO_TEST_CASE(spent_repairs_go_to_the_planner_three_times_and_then_to_a_person) {
  given_pipeline({part(), part({0})});
  CardId failing = 2;
  for (int round = 1; round <= 3; ++round) {
    id = failing;
    fail_checks(3);
    id = 1;
    play_until_run(Role::planner);
    BOOST_TEST(run().stage == Stage::doing);
    run_reports(plan_of({part()}));
    BOOST_TEST((world.card(failing)->resolution == Resolution::dropped));
    failing = world.last_card();
    BOOST_TEST(world.card(3)->blocked_by == std::vector{failing});
  }
  id = failing;
  fail_checks(3);
  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(all<GapsTaken>().size() == 3U);
}

BOOST_AUTO_TEST_CASE(the_planner_waits_while_a_subcard_lands_in_its_worktree) {
  given_pipeline({part(), part()});
  id = 3;
  play_until_step(StepKind::deliver);
  id = 2;
  fail_checks(3);
  BOOST_TEST(!world.card(1)->is_busy());
  finish(3);
  BOOST_TEST(world.card(1)->is_busy());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(bounds, Campaign)

BOOST_AUTO_TEST_CASE(a_budget_warns_then_asks_then_stops) {
  const auto costs = [&](Role role, std::int64_t cents) {
    play_until_run(role);
    run_ends({.ending = Ending::reported,
              .usage = {.cost_usd = Money{cents * 10'000}},
              .report = good_report()});
  };
  given_goal("implement search", {.mode = Mode::guided, .budget = Money{1'000'000}});
  costs(Role::upscaler, 80);
  BOOST_TEST(all<BudgetWarned>().size() == 1U);
  costs(Role::planner, 15);
  BOOST_TEST(card().checkpoint->subject == Subject::spending);
  when(approval());
  play_until_run(Role::executor);
  BOOST_TEST(run().cap_usd->micros == 50'000);
  run_ends({.ending = Ending::over_budget, .usage = {.cost_usd = Money{60'000}}});
  BOOST_TEST(card().checkpoint->subject == Subject::budget);
  when(ResumeMission{});
  BOOST_TEST(waits_at(CheckpointKind::budget));
  when(ResumeMission{{.budget = Money{5'000'000}}});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(runs_side_by_side_share_what_is_left) {
  given_pipeline({part(), part()}, {.budget = Money{2'750'000}});
  for (const CardId subcard : {2, 3}) {
    id = subcard;
    play_until_run(Role::executor);
    BOOST_TEST(run().cap_usd->micros == 1'000'000);
  }
}

BOOST_AUTO_TEST_CASE(a_monthly_limit_is_cleared_by_a_higher_one_or_a_new_month) {
  given_settings([](Settings& settings) { settings.monthly_budget = {250'000}; });
  given_goal("implement search");
  play_on();
  BOOST_TEST(has(card().checkpoint->message.text, "This month the project"));
  given_settings([](Settings& settings) { settings.monthly_budget = {500'000}; });
  play_on();
  BOOST_TEST(roles() == "upscaler planner ");
  now += 24h * 31;
  when(Proceed{});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(tokens_are_priced_by_model) {
  const Account account{.prices = {{"", {1'000'000}, {}, {2'000'000}},
                                   {"big", {4'000'000}, Money{1'000'000}, {8'000'000}}}};
  const Tokens tokens{.input = 1000, .cached_input = 400, .output = 100};
  BOOST_TEST(rules::price_of(account, "big", tokens)->micros == 2400 + 400 + 800);
  BOOST_TEST(rules::price_of(account, "other", tokens)->micros == 1200);
  BOOST_TEST(!rules::price_of({}, "big", tokens));
}

BOOST_AUTO_TEST_CASE(a_grace_lets_the_run_finish_but_nothing_follow) {
  given_goal("implement search");
  play_until_run(Role::planner);
  when(Stop{2min});
  BOOST_TEST(!card().stopping);
  run_reports();
  BOOST_TEST(card().progress.planned);
  BOOST_TEST(waits_at(CheckpointKind::stopped));

  when(ResumeMission{});
  play_until_run(Role::executor);
  when(Stop{2min});
  now += 2min;
  when(ObserveRun{run().run, now}, rules::engine());
  BOOST_TEST(card().stopping);
}

BOOST_AUTO_TEST_CASE(time_at_a_usage_limit_counts_toward_no_deadline) {
  given_settings([](Settings& settings) { settings.max_runtime = 1h; });
  given_goal("implement search");
  play_until_run(Role::planner);
  run_ends({.ending = Ending::usage_limit, .resets_at = now + 5h});
  now += 5h;
  when(Proceed{});
  play_until_run(Role::planner);
  BOOST_TEST(card().progress.retries == 0U);
  now += 1h;
  when(ObserveRun{run().run, now}, rules::engine());
  BOOST_TEST(card().checkpoint->subject == Subject::runtime);
}

BOOST_AUTO_TEST_CASE(one_background_mission_is_active_in_a_project) {
  given_settings([](Settings& settings) { settings.max_active = 1; });
  given_goal("implement search", {}, /*background=*/true);
  BOOST_TEST(error_of(try_goal("add a cart", {}, true)).code == "mission_active");
  when(Stop{});
  given_goal("add a cart", {}, /*background=*/true);
  id = 1;
  BOOST_TEST(refusal(ResumeMission{}) == "mission_active");
}

BOOST_AUTO_TEST_CASE(an_auditor_that_never_runs_gives_no_score_whichever_stage_is_last) {
  given_settings([](Settings& settings) {
    settings.dev_server = Blob{"serve"};
    settings.deliver_at = DeliverAt::never;
    settings.skips_verification = true;
  });
  given_goal("implement search", {.ux_gate = 80});
  play_on();
  when(approval());
  for (int attempt = 0; attempt < 6; ++attempt) {
    play_until_run(Role::ux_auditor);
    run_ends(Ending::lost);
  }
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(!all<UxJudged>().at(0).score);
  BOOST_TEST(all<ServerStarted>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(lessons_are_kept_once_verified_and_a_repeat_is_evidence) {
  for (std::uint32_t evidence = 1; evidence <= 2; ++evidence) {
    given_goal("bump version");
    play_until_run(Role::executor);
    run_reports(
        report_with([](ReportFacts& report) { report.lesson_list = {{.fingerprint = "same"}}; }));
    BOOST_TEST(world.last_learning() == evidence - 1);
    play_on();
    BOOST_TEST(world.last_learning() == 1U);
    BOOST_TEST(world.learning(1)->evidence == evidence);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
