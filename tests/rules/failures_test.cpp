#include "tests/rules/story.hpp"

namespace grid::test {

using enum CheckpointKind;

BOOST_FIXTURE_TEST_SUITE(failures, Story)

BOOST_AUTO_TEST_CASE(gaps_get_two_repairs_in_one_conversation_and_then_a_person) {
  given_mission();
  for (int attempt = 0; attempt < 3; ++attempt) check_finds({{FindingKind::stub, "cart.py", 2}});

  BOOST_TEST(waits_at(failure));
  BOOST_TEST(card().stage == Stage::doing);
  const auto runs = all<RunStarted>();
  BOOST_TEST_REQUIRE(runs.size() == 4U);
  BOOST_TEST(runs[3].conversation == runs[1].run);
  BOOST_TEST(runs[3].resumes == "session-2");

  when(Retry{});
  for (int attempt = 0; attempt < 3; ++attempt) check_finds({{FindingKind::stub}});
  BOOST_TEST(all<RunStarted>().size() == 7U);
}

BOOST_AUTO_TEST_CASE(accepted_gaps_are_an_override_and_do_not_fail_verify) {
  given_mission();
  for (int attempt = 0; attempt < 3; ++attempt) check_finds({{FindingKind::stub}});

  when(approval());
  check_finds({{FindingKind::stub}});
  play_on();

  BOOST_TEST(all<WorkApproved>().at(0).is_override);
  BOOST_TEST(card().stage == Stage::closed);
}

BOOST_AUTO_TEST_CASE(what_is_unwanted_goes_back_once_and_only_a_secret_cannot_be_approved) {
  using enum FindingKind;
  for (const FindingKind kind : {secret, junk, mass_deletion}) {
    given_mission();
    check_finds({{kind, "file"}});
    BOOST_TEST(!card().checkpoint);
    check_finds({{kind, "file"}});
    BOOST_TEST_REQUIRE(waits_at(failure));
    BOOST_TEST(has(card().checkpoint->message.text,
                   kind == mass_deletion ? "Approve if" : "grid.keep file"));
    BOOST_TEST(attempt(approval()).has_value() == (kind != secret));
  }
}

BOOST_AUTO_TEST_CASE(no_move_takes_a_secret_past_the_review_gate) {
  given_mission();
  for (int time = 0; time < 2; ++time) check_finds({{FindingKind::secret, ".env"}});
  BOOST_TEST(refusal(MoveCard{.to = Stage::verify, .tip = card().tree->tip}) == "holds_a_secret");
}

BOOST_AUTO_TEST_CASE(a_red_base_gets_one_repair_and_may_be_accepted_for_good) {
  const auto red = [&] {
    check_finds({{FindingKind::tests_failed}}, TestResult::failed_on_base_too);
  };
  given_mission();
  red();
  red();
  BOOST_TEST(has(card().checkpoint.value().message.text, "fail on the base too"));

  when(approval());
  BOOST_TEST(card().step->intent.accepts_red);
  step_meets(Obstacle::merge_conflict);
  red();

  BOOST_TEST(card().progress.verification->status == Status::partial);
}

BOOST_AUTO_TEST_CASE(a_failure_in_prepare_stays_in_prepare) {
  given_mission();
  for (int attempt = 0; attempt < 3; ++attempt) {
    play_until_run(Role::planner);
    run_reports({});
  }
  BOOST_TEST(waits_at(failure));
  BOOST_TEST(card().stage == Stage::prepare);
  BOOST_TEST(has(card().checkpoint->message.text, "## Plan, ## Tasks, ## Related"));
  BOOST_TEST(refusal(approval()) == "wrong_answer");
}

BOOST_AUTO_TEST_CASE(passing_faults_back_off_five_times_and_spend_no_repair) {
  given_mission();
  for (const Duration pause : {5s, 10s, 20s, 40s, 80s}) {
    play_until_run(Role::planner);
    run_ends(Ending::passing_fault);
    BOOST_TEST((std::get<rules::ProceedAt>(next()).at == now + pause));
    when(Proceed{}, rules::engine());
    BOOST_TEST(!card().is_busy());
    now += pause;
    when(Proceed{}, rules::engine());
  }
  play_until_run(Role::planner);
  run_ends(Ending::passing_fault);

  BOOST_TEST(waits_at(failure));
  BOOST_TEST(all<FeedbackGiven>().empty());
}

BOOST_AUTO_TEST_CASE(a_usage_limit_pauses_its_account_for_every_card) {
  given_mission();
  play_until_run(Role::planner);
  run_ends({.ending = Ending::usage_limit, .resets_at = noon + 3h});

  given_mission();
  BOOST_TEST((std::get<rules::ProceedAt>(next()).at == noon + 3h));
  given_mission({.account = "codex"});
  BOOST_TEST(card().is_busy());
  BOOST_TEST(all<RetryScheduled>().empty());
}

BOOST_AUTO_TEST_CASE(a_card_is_woken_when_both_its_back_off_and_a_pause_are_over) {
  given_mission();
  play_until_run(Role::planner);
  given_mission();
  play_until_run(Role::planner);
  run_ends({.ending = Ending::usage_limit, .resets_at = noon + 2s});
  id = 1;

  run_ends(Ending::passing_fault);

  BOOST_TEST((std::get<rules::ProceedAt>(next()).at == noon + 5s));
}

BOOST_AUTO_TEST_CASE(inspectors_close_when_their_refinement_is_moved_on_without_them) {
  WorkspaceSettings limits = workspace_settings();
  limits.max_agents = 1;
  when(ConfigureWorkspace{limits});
  when(FileCard{.project = 1, .title = "Refine", .start = true, .errand = Errand::refine});
  play_on();
  const CardId queued = card().subcards.back();

  when(MoveCard{.to = Stage::doing});

  BOOST_TEST((world.card(queued)->resolution == Resolution::dropped));
}

BOOST_AUTO_TEST_CASE(personas_are_the_first_three_that_the_exerciser_names_or_else_the_usual) {
  ReportFacts naming = good_report();
  naming.personas = {"a shopper", "the owner", "a courier", "a fourth"};
  for (const ReportFacts& report : {naming, good_report()}) {
    Story story;
    story.when(FileCard{.project = 1, .title = "Refine", .start = true, .errand = Errand::refine});
    story.play_on();
    BOOST_TEST_REQUIRE(story.card().subcards.size() == 2U);
    story.id = story.card().subcards.back();
    story.when(Proceed{}, rules::engine());

    story.run_reports(report);

    const std::vector<CardId> subcards = story.world.card(1)->subcards;
    BOOST_TEST_REQUIRE(subcards.size() == 5U);
    BOOST_TEST(story.world.card(subcards[2])->title ==
               (report.personas.empty() ? "Persona: a first-time visitor" : "Persona: a shopper"));
  }
}

BOOST_AUTO_TEST_CASE(each_ending_that_needs_a_person_stops_at_once) {
  for (const auto& [ending, kind] : {std::pair{Ending::bad_credentials, human_action},
                                     {Ending::no_credit, human_action},
                                     {Ending::not_started, human_action},
                                     {Ending::timed_out, failure},
                                     {Ending::over_budget, budget}}) {
    given_mission();
    play_until_run(Role::planner);
    run_ends(ending);
    BOOST_TEST(waits_at(kind), ending);
    BOOST_TEST(world.ledger().slots_taken == 0U);
  }
}

BOOST_AUTO_TEST_CASE(an_overflow_gets_one_fresh_shortened_conversation) {
  given_mission();
  play_until_run(Role::planner);
  run_ends(Ending::overflow);
  play_until_run(Role::planner);
  BOOST_TEST(run().resumes.empty());
  BOOST_TEST(card().progress.of(Role::planner).compress);

  run_ends(Ending::overflow);

  BOOST_TEST(waits_at(failure));
}

BOOST_AUTO_TEST_CASE(a_lost_run_continues_its_conversation_but_not_for_ever) {
  given_mission();
  for (int attempt = 0; attempt < 6; ++attempt) {
    play_until_run(Role::planner);
    BOOST_TEST(run().conversation == 1U);
    run_ends(Ending::lost);
  }
  BOOST_TEST(waits_at(failure));
}

BOOST_AUTO_TEST_CASE(only_a_few_reversible_decisions_are_taken_unasked) {
  ReportFacts asks{
      .ask = Question{decision, DecisionClass::reversible, {"Colour?"}, {}, Note{"teal"}}};
  given_mission();
  while (!card().checkpoint) {
    play_until_run(Role::executor);
    run_reports(asks);
  }
  BOOST_TEST(all<DecisionMade>().size() == 5U);
  BOOST_TEST(card().progress.of(Role::executor).repairs == 0U);

  given_mission();
  play_until_run(Role::executor);
  asks.ask->decision_class = DecisionClass::architectural;
  run_reports(asks);
  BOOST_TEST(waits_at(decision));
}

BOOST_AUTO_TEST_CASE(a_red_merge_spends_a_repair_and_brings_the_base_in) {
  given_mission();
  for (int attempt = 0; attempt < 2; ++attempt) {
    play_until_step(StepKind::deliver);
    step_meets(Obstacle::merged_tests_failed);
    BOOST_TEST(card().stage == Stage::doing);
    BOOST_TEST(card().step->intent.merge_base);
  }
  play_until_step(StepKind::deliver);
  step_meets(Obstacle::merged_tests_failed);
  BOOST_TEST(waits_at(failure));
}

BOOST_AUTO_TEST_CASE(a_moving_base_is_merged_again_three_times) {
  given_mission();
  play_until_step(StepKind::deliver);
  for (int attempt = 0; attempt < 4; ++attempt) step_meets(Obstacle::base_moved);
  BOOST_TEST(waits_at(conflict));
  BOOST_TEST(card().stage == Stage::deliver);
}

BOOST_AUTO_TEST_CASE(a_failed_set_up_spends_no_repair) {
  given_mission();
  step_meets(Obstacle::setup_failed);
  BOOST_TEST(waits_at(failure));
  BOOST_TEST(all<FeedbackGiven>().empty());
}

BOOST_AUTO_TEST_CASE(a_failed_verify_waits_and_a_retry_repairs_on_top) {
  given_approved_card();
  play_until_run(Role::verifier);
  ReportFacts report = good_report();
  report.verdict = Verdict::fail;
  run_reports(report);
  BOOST_TEST(waits_at(failure));
  BOOST_TEST(refusal(Reject{}) == "delivered");

  when(Retry{});
  play_on();
  when(approval());
  play_until_run(Role::verifier);

  BOOST_TEST(all<WorkDelivered>().size() == 2U);
  BOOST_TEST(run().conversation == run().run);
}

BOOST_AUTO_TEST_CASE(a_stopped_run_counts_for_nothing_but_its_work_is_kept) {
  given_mission();
  play_until_run(Role::executor);
  const RunId stopped_run = run().run;

  when(Stop{});
  run_reports();

  BOOST_TEST(waits_at(stopped));
  BOOST_TEST(card().tree->tip == "commit-2");
  BOOST_TEST(all<WorkReported>().empty());
  BOOST_TEST(refusal(EndRun{stopped_run}, rules::engine()) == "run_superseded");
}

BOOST_AUTO_TEST_CASE(silence_warns_then_goes_stale_and_clears_itself) {
  const auto observe_after = [&](Duration time, Time activity) {
    now = noon + time;
    when(ObserveRun{.run = run().run, .last_activity = activity}, rules::engine());
  };
  given_mission();
  play_until_run(Role::planner);
  observe_after(29s, noon);
  BOOST_TEST(all<RunHeartbeat>().empty());
  observe_after(5min, noon);
  BOOST_TEST(all<RunQuiet>().size() == 1U);
  BOOST_TEST(!card().checkpoint);
  observe_after(10min, noon + 24h);
  BOOST_TEST(waits_at(stale));

  observe_after(10min + 2s, noon + 10min + 1s);

  BOOST_TEST(!card().checkpoint);
  BOOST_TEST(!std::get<rules::WatchRun>(next()).quiet);
}

BOOST_AUTO_TEST_CASE(retry_lifts_the_pause_of_an_account) {
  given_mission();
  play_until_run(Role::planner);
  run_ends({.ending = Ending::usage_limit, .resets_at = now + 5h});
  BOOST_TEST(!card().is_busy());
  when(Retry{});
  BOOST_TEST(card().is_busy());
  BOOST_TEST(world.workspace().paused_until.empty());
}

BOOST_AUTO_TEST_CASE(a_step_that_meets_a_full_disk_is_tried_again_five_times) {
  given_mission();
  play_until_step(StepKind::check);
  for (int attempt = 0; attempt < 6; ++attempt) step_meets(Obstacle::disk_full);
  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(all<FeedbackGiven>().empty());
}

BOOST_AUTO_TEST_CASE(a_limit_from_the_shell_is_named_as_such) {
  given_card({}, /*start=*/false);
  when(MoveCard{.to = Stage::prepare, .shell = {.budget_limit = Money{1'000'000}}});
  play_until_run(Role::planner);
  run_ends(Ending::over_budget);
  BOOST_TEST(has(card().checkpoint.value().message.text, "GRID_BUDGET_LIMIT"));
  BOOST_TEST(has(all<WarningRaised>().at(0).message.text, "named no cost"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
