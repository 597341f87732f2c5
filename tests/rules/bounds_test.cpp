// Budgets, deadlines and stopping.

#include "rules/policy/checkpoints.hpp"
#include "rules/policy/notifications.hpp"
#include "rules/queries/missions.hpp"
#include "rules/stages/budget.hpp"
#include "tests/rules/campaign.hpp"

namespace grid::test {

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

BOOST_AUTO_TEST_CASE(loose_words_to_a_question_about_spending_send_no_work_back) {
  for (const auto& [account, subject] :
       {std::pair{"claude", Subject::spending}, std::pair{"codex", Subject::unpriced}}) {
    const PolicyFlags flags{.mode = Mode::guided, .budget = Money{260'000}};
    when(filing_of({.goal = "implement search", .flags = flags}, {.account = account}));
    play_on();
    BOOST_TEST_REQUIRE(card().checkpoint.value().subject == subject);
    BOOST_TEST((rules::response_to(*card().checkpoint, "ok, go on") == rules::Response::answer));
    BOOST_TEST(refusal(Answer{{"ok, go on"}}) == "wrong_answer");
  }
}

BOOST_AUTO_TEST_CASE(nine_tenths_of_a_budget_are_told_once_whether_or_not_a_person_accepts_them) {
  for (const Mode mode : {Mode::guided, Mode::autopilot}) {
    Campaign mission;
    mission.given_settings(
        [](Settings& settings) { settings.notifying.events = {Notification::checkpoint}; });
    mission.given_goal("implement search", {.mode = mode, .budget = Money{260'000}});
    mission.play_until_run(Role::upscaler);
    mission.run_reports();
    if (mode == Mode::guided) mission.when(mission.approval());
    BOOST_TEST_REQUIRE(mission.all<BudgetWarned>().size() == 1U);

    const auto is_told = [&](const rules::DecidedEvent& decided) {
      const Record record{.card = decided.card,
                          .author = decided.by_engine ? rules::engine() : person(),
                          .event = decided.event};
      return rules::notification_due(mission.world, record).has_value();
    };
    BOOST_TEST(std::count_if(mission.history.begin(), mission.history.end(), is_told) == 1, mode);
  }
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

BOOST_AUTO_TEST_CASE(a_debugger_has_eight_hypotheses_whichever_stage_it_works_in) {
  for (const char* type : {"bug", "agent"}) {
    when(FileCard{.project = 1,
                  .title = "It crashes",
                  .changes = {.type = type},
                  .start = true,
                  .errand = Errand::debug});
    for (int tested = 0; tested < 8; ++tested) {
      play_until_run(Role::debugger);
      run_reports({.hypothesis = Hypothesis{.result = Outlook::inconclusive}});
    }
    BOOST_TEST(waits_at(CheckpointKind::failure), type);
  }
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

BOOST_AUTO_TEST_CASE(a_mission_shows_a_stop_as_soon_as_one_subcard_has_it) {
  const auto status = [&] {
    const auto read = [](const Blob& blob) { return blob.id; };
    return rules::mission_view(world, *world.card(1), "", read).status;
  };
  given_pipeline({part(), part()});
  id = 2;
  when(Stop{});
  BOOST_TEST(status() == MissionStatus::stopping);
  id = 1;
  when(Stop{});
  BOOST_TEST(status() == MissionStatus::stopping);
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

BOOST_AUTO_TEST_CASE(a_guided_mission_whose_steps_were_all_a_persons_is_audited_on_one_server) {
  given_settings([](Settings& settings) { settings.dev_server = Blob{"serve"}; });
  when(filing_of({.goal = "implement search", .flags = {.ux_gate = 80}}, {.type = "guided"}));
  play_until_run(Role::planner);
  Outline steps{full_outline().sections, {false}, {1}};
  run_reports({.outline = steps});
  steps.tasks = {true};
  must(attempt(TickTask{1}, person(), CardText{{"ticked"}, steps}));

  play_until([&] { return !card().server_url.empty(); });
  BOOST_TEST_REQUIRE((card().run && run().role == Role::ux_auditor));
  run_reports(report_with([](ReportFacts& audit) { audit.score = 90; }));
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(all<UxJudged>().at(0).score.value() == 90U);
  BOOST_TEST(card().server_url.empty());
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
