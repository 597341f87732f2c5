#include "tests/rules/story.hpp"

namespace grid::test {

using enum CheckpointKind;

BOOST_FIXTURE_TEST_SUITE(gates, Story)

BOOST_AUTO_TEST_CASE(a_mission_walks_every_stage_unasked) {
  given_mission();
  play_on();

  std::vector<Stage> walked;
  for (const CardMoved& moved : all<CardMoved>()) walked.push_back(moved.to);
  using enum Stage;
  BOOST_TEST((walked == std::vector{prepare, doing, Stage::review, verify, deliver, closed}));
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(all<CheckpointOpened>().empty());
  BOOST_TEST(!card().tree);
  BOOST_TEST(world.ledger().slots_taken == 0U);
  BOOST_TEST(std::holds_alternative<std::monostate>(next()));
}

BOOST_AUTO_TEST_CASE(a_plain_card_waits_at_the_plan_and_the_review) {
  given_card();
  play_on();
  BOOST_TEST(waits_at(plan));
  when(approval());
  play_on();
  BOOST_TEST(waits_at(review));
  BOOST_TEST(all<WorkDelivered>().empty());

  when(approval());

  BOOST_TEST(card().step->intent.commit == card().progress.verification->commit);
  BOOST_TEST(!all<WorkApproved>().at(0).is_override);
}

BOOST_AUTO_TEST_CASE(what_the_engine_does_after_a_command_is_not_laid_at_its_author) {
  given_mission();
  play_until_step(StepKind::check);
  history.clear();

  when(success_of(card().step->intent, card().tree->tip), person());

  for (const rules::DecidedEvent& decided : history) {
    if (decided.event.is<WorkApproved>()) BOOST_TEST(decided.by_engine);
  }
  BOOST_TEST(all<WorkApproved>().size() == 1U);
  BOOST_TEST(!history.front().by_engine);
}

BOOST_AUTO_TEST_CASE(the_engine_approves_only_clear_confident_unguarded_work) {
  using enum FindingKind;
  const auto is_approved = [&](std::vector<Finding> findings, TestResult tests) {
    given_mission();
    check_finds(std::move(findings), tests);
    return !waits_at(review);
  };
  BOOST_TEST(is_approved({{todo}}, TestResult::passed));
  BOOST_TEST(is_approved({}, TestResult::flaky));
  BOOST_TEST(!is_approved({{todo}, {new_dependency}}, TestResult::passed));
  BOOST_TEST(!is_approved({}, TestResult::none));
  BOOST_TEST(!is_approved({{guarded, ".ci/run"}}, TestResult::passed));
}

BOOST_AUTO_TEST_CASE(skipping_review_lets_partial_through_but_no_guarded_file) {
  given_card({.skip_plan_approval = true, .skip_human_review = true});
  check_finds({}, TestResult::none);
  BOOST_TEST(card().stage == Stage::verify);

  given_card({.skip_plan_approval = true, .skip_human_review = true});
  check_finds({{FindingKind::guarded, ".claude/settings.json"}});
  BOOST_TEST(waits_at(review));
}

BOOST_AUTO_TEST_CASE(required_approval_beats_every_flag_and_type) {
  given_settings([](Settings& settings) { settings.require_human_approval = true; });

  given_mission({.type = "agent", .skip_human_review = true});
  play_on();

  BOOST_TEST(waits_at(human_verify));
  BOOST_TEST(card().stage == Stage::doing);
}

BOOST_AUTO_TEST_CASE(an_explained_empty_diff_is_no_gap_but_stops_at_review) {
  given_mission();
  play_until_run(Role::executor);
  ReportFacts report = good_report();
  report.no_change = Note{};
  run_reports(report);

  check_finds({{FindingKind::empty_diff}});

  BOOST_TEST(card().progress.verification->status == Status::clear);
  BOOST_TEST(waits_at(review));
}

BOOST_AUTO_TEST_CASE(an_approval_names_the_commit_that_was_shown) {
  given_card({.type = "chore"});
  play_on();

  BOOST_TEST(refusal(Approve{.commit = "other", .tip = card().tree->tip}) == "other_commit");
  BOOST_TEST(refusal(Approve{.tip = "newer"}) == "commit_changed");
  when(NoticeTip{"newer"}, rules::engine());
  play_on();

  BOOST_TEST(card().checkpoint->commit == "newer");
  BOOST_TEST(all<RunStarted>().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_commit_after_the_approval_voids_it) {
  given_card({.type = "chore"});
  play_on();
  when(approval());

  step_meets(Obstacle::branch_moved, "newer");
  play_on();

  BOOST_TEST(waits_at(review));
  BOOST_TEST(card().checkpoint->commit == "newer");
}

BOOST_AUTO_TEST_CASE(a_forward_move_needs_every_gate_on_the_way) {
  given_card({}, /*start=*/false);
  BOOST_TEST(refusal(MoveCard{Stage::doing}) == "sections_missing");
  when(MoveCard{Stage::prepare});
  play_on();
  BOOST_TEST(refusal(MoveCard{Stage::deliver}) == "not_checked");

  when(MoveCard{Stage::doing});
  play_on();
  BOOST_TEST(refusal(MoveCard{.to = Stage::verify, .tip = card().tree->tip}) == "not_delivered");
  when(MoveCard{.to = Stage::deliver, .tip = card().tree->tip});

  BOOST_TEST(all<WorkApproved>().size() == 1U);
  BOOST_TEST(refusal(Reject{}) == "being_delivered");
}

BOOST_AUTO_TEST_CASE(a_stage_that_the_type_skips_is_refused) {
  given_card({.type = "Agent"}, /*start=*/false);
  BOOST_TEST(refusal(MoveCard{Stage::prepare}) == "stage_skipped");
}

BOOST_AUTO_TEST_CASE(going_back_to_inbox_ends_the_run_and_drops_the_work) {
  given_mission();
  play_until_run(Role::executor);

  when(MoveCard{Stage::inbox});
  BOOST_TEST(std::get<rules::WatchRun>(next()).stop);
  play_on();

  BOOST_TEST(card().stage == Stage::inbox);
  BOOST_TEST(all<WorkReported>().empty());
  BOOST_TEST(!card().tree);
  BOOST_TEST(!card().progress.plan);
}

BOOST_AUTO_TEST_CASE(an_agent_may_only_note_and_tick_on_its_own_live_run) {
  given_card();
  play_on();
  const CardId gated = id;
  given_mission();
  play_until_run(Role::executor);
  const Author agent{.kind = AuthorKind::agent, .card = id, .run = run().run};

  when(TickTask{1}, agent);
  when(StartOperation{{OperationKind::commit_task, 1, id}}, agent);
  when(EndOperation{.commit = "ticked", .ended = {world.workspace().operations.at(0).seq}});
  BOOST_TEST(card().tree->tip == "ticked");
  BOOST_TEST(refusal(StartOperation{{OperationKind::open_pull_request, 1, id}}, agent) ==
             "agent_not_allowed");
  BOOST_TEST(refusal(Stop{}, agent) == "agent_not_allowed");
  run_reports();
  BOOST_TEST(refusal(AddNote{}, agent) == "run_superseded");
  id = gated;
  BOOST_TEST(refusal(approval(), agent) == "agent_not_allowed");
  BOOST_TEST(refusal(AddNote{}, agent) == "agent_not_allowed");
}

BOOST_AUTO_TEST_CASE(a_task_with_a_checkpoint_stops_and_the_rest_follows) {
  given_mission();
  play_until_run(Role::planner);
  ReportFacts report = good_report();
  report.stops = {{1, human_verify}};
  run_reports(report);
  play_on();
  BOOST_TEST(waits_at(human_verify));

  when(approval());
  play_on();

  BOOST_TEST(card().stage == Stage::closed);
  BOOST_TEST(all<RunStarted>().size() == 4U);
}

BOOST_AUTO_TEST_CASE(settings_are_fixed_on_leaving_inbox_until_a_retry) {
  given_mission();
  play_until_run(Role::planner);
  given_settings([](Settings& settings) {
    settings.test_command = Blob{"make check"};
    settings.base_ref = "develop";
  });
  BOOST_TEST(card().settings().test_command->id == "make test");

  run_ends(Ending::bad_credentials);
  when(Retry{});

  BOOST_TEST(card().settings().test_command->id == "make check");
  BOOST_TEST(card().settings().base_ref == "trunk");
}

BOOST_AUTO_TEST_CASE(the_engine_does_not_approve_a_commit_that_a_person_sent_back) {
  given_mission();
  play_until_step(StepKind::check);
  check_finds({{.kind = FindingKind::guarded, .file = ".github/ci.yml"}});
  when(RequestChanges{{"not like this"}});
  play_until_run(Role::executor);
  run_ends({.ending = Ending::reported, .report = good_report(), .commit = card().tree->tip});
  play_on();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::review));
  BOOST_TEST(has(card().checkpoint->message.text, "made none"));
}

BOOST_AUTO_TEST_CASE(unfinished_work_that_is_moved_to_review_waits_for_a_person) {
  given_mission();
  play_until_run(Role::executor);
  must(attempt(EditCard{}, person(), CardText{{"with a review"}, full_outline()}));
  when(MoveCard{.to = Stage::review});
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::review));
  BOOST_TEST(all<WorkApproved>().empty());
}

BOOST_AUTO_TEST_CASE(the_engines_approval_lapses_once_a_person_is_required) {
  given_mission();
  play_until_step(StepKind::deliver);
  step_meets(Obstacle::checkout_busy);
  given_settings([](Settings& settings) { settings.require_human_approval = true; });
  when(Retry{});
  play_on();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::review));
  when(approval());
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(dropped_work_that_could_not_be_removed_is_not_taken_up_again) {
  given_mission();
  play_until_step(StepKind::check);
  when(MoveCard{.to = Stage::inbox});
  play_until_step(StepKind::clean_up);
  step_meets(Obstacle::fault);
  when(MoveCard{.to = Stage::prepare});
  BOOST_TEST(waits_at(CheckpointKind::failure));
  when(Retry{});
  BOOST_TEST((card().step.value().intent.kind == StepKind::clean_up));
}

BOOST_AUTO_TEST_CASE(work_that_has_landed_cannot_be_rejected_while_it_is_repaired) {
  given_approved_card();
  play_until_run(Role::verifier);
  ReportFacts report = good_report();
  report.verdict = Verdict::fail;
  run_reports(report);
  when(Retry{});
  BOOST_TEST((card().stage == Stage::doing));
  BOOST_TEST(refusal(Reject{}) == "delivered");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
