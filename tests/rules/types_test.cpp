// The stages that each type of card walks, and its delivery.

#include "rules/policy/types.hpp"
#include "rules/policy/messages.hpp"
#include "tests/rules/board.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(types, Board)

using enum Stage;

BOOST_AUTO_TEST_CASE(research_is_never_checked_or_delivered) {
  given_mission({.type = "research"});
  play_until_run(Role::executor);
  BOOST_TEST(!card().is_being_executed());
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, closed}));
  BOOST_TEST(all<WorkChecked>().empty());
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(research_waits_at_its_plan_only_if_that_is_hazardous) {
  given_card({.type = "research"});
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::review));

  given_card({.type = "research"});
  play_until_run(Role::planner);
  ReportFacts report = good_report();
  report.hazard = Hazard::touches_live_system;
  run_reports(report);
  BOOST_TEST(waits_at(CheckpointKind::plan));
}

BOOST_AUTO_TEST_CASE(a_custom_type_walks_its_stages_and_keeps_them_once_started) {
  WorkspaceSettings settings = workspace_settings();
  settings.card_types = {
      {.name = "spike", .stages = {inbox, prepare, doing, closed}, .asks = false}};
  when(ConfigureWorkspace{settings});
  given_card({.type = "Spike"});
  when(ConfigureWorkspace{workspace_settings()});
  BOOST_TEST(refusal(MoveCard{.to = review}) == "stage_skipped");
  play_until_run(Role::planner);
  when(ConfigureWorkspace{settings});
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, closed}));
  BOOST_TEST(all<WorktreeRemoved>().at(0).branch_kept);
}

BOOST_AUTO_TEST_CASE(a_card_starts_in_the_first_stage_of_its_type_and_only_from_inbox) {
  const auto first_stage = [&] { return rules::stage_to_start_in(world.workspace(), card()); };
  file({.type = "feature"});
  BOOST_TEST(must(first_stage()) == prepare);
  file({.type = "agent"});
  BOOST_TEST(must(first_stage()) == doing);
  when(MoveCard{.to = doing});
  BOOST_TEST(error_of(first_stage()).code == "not_in_inbox");
}

BOOST_AUTO_TEST_CASE(a_guided_card_takes_turns_with_a_person) {
  given_card({.type = "guided", .skip_plan_approval = true});
  play_until_run(Role::planner);
  ReportFacts report = good_report();
  report.outline = {full_outline().sections, {false, false, false}, {2}};
  run_reports(report);
  play_until_run(Role::executor);
  run_reports(report);
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::human_action));
  BOOST_TEST(card().checkpoint->task == 2U);

  report.outline.tasks = {true, true, false};
  must(attempt(TickTask{2}, person(), CardText{{"ticked"}, report.outline}));
  play_until_run(Role::executor);
  run_reports(report);
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, verify, deliver, closed}));
}

BOOST_AUTO_TEST_CASE(delivery_may_come_after_verify) {
  given_settings([](Settings& settings) { settings.deliver_at = DeliverAt::after_verify; });
  given_approved_card();
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, verify, deliver, closed}));
}

BOOST_AUTO_TEST_CASE(work_that_is_never_delivered_keeps_its_branch) {
  given_settings([](Settings& settings) { settings.deliver_at = DeliverAt::never; });
  given_mission();
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, verify, closed}));
  BOOST_TEST(all<WorktreeRemoved>().at(0).branch_kept);
}

BOOST_AUTO_TEST_CASE(a_deployment_is_repeated_only_by_a_person) {
  given_settings([](Settings& settings) { settings.deploy_command = Blob{"deploy"}; });
  given_mission();
  play_until_step(StepKind::deploy);
  step_meets(Obstacle::disk_full);
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::failure));
  when(Retry{});
  BOOST_TEST(card().is_in(StepKind::deploy));
}

BOOST_AUTO_TEST_CASE(a_deliverer_that_cannot_know_what_it_did_starts_over_only_by_a_person) {
  given_settings([](Settings& settings) { settings.deliver_instructions = Blob{"announce it"}; });
  given_mission();
  for (const Ending ending : {Ending::lost, Ending::overflow, Ending::conversation_lost}) {
    play_until_run(Role::deliverer);
    run_ends(ending);
    BOOST_TEST_REQUIRE(waits_at(CheckpointKind::human_action), ending);
    when(Retry{});
  }
  play_until_run(Role::deliverer);
  BOOST_TEST(run().conversation == run().run);
}

BOOST_AUTO_TEST_CASE(a_deliverer_that_did_not_finish_runs_again_by_retry_and_not_by_resume) {
  given_settings([](Settings& settings) { settings.deliver_instructions = Blob{"announce it"}; });
  given_mission();
  for (const EndRun& ended :
       {EndRun{.ending = Ending::failed}, EndRun{.ending = Ending::timed_out},
        EndRun{.ending = Ending::reported, .report = ReportFacts{.failure = Note{"half sent"}}}}) {
    play_until_run(Role::deliverer);
    run_ends(ended);
    when(ResumeMission{});
    BOOST_TEST_REQUIRE((card().checkpoint && !card().is_busy()), ended.ending);
    when(Retry{});
  }
  play_on();
  BOOST_TEST(all<InstructionsFollowed>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(one_card_at_a_time_has_the_main_checkout) {
  const CardId first = file({.workspace_mode = WorkspaceMode::branch}, /*start=*/true);
  const CardId second = file({.workspace_mode = WorkspaceMode::base}, /*start=*/true);
  BOOST_TEST(has(view().activity, "main checkout"));
  on(first).step_meets(Obstacle::checkout_busy);
  on(second).proceed();
  BOOST_TEST(card().is_in(StepKind::ready));
}

BOOST_AUTO_TEST_CASE(a_message_during_a_run_gives_the_agent_another_turn) {
  given_mission();
  play_until_run(Role::executor);
  when(Say{{"use cents"}});
  run_reports();
  play_until_run(Role::executor);
  BOOST_TEST(card().progress.messages.size() == 1U);
  play_on();
  BOOST_TEST(card().runs == 4U);
}

BOOST_AUTO_TEST_CASE(only_a_message_that_the_live_run_has_not_heard_costs_another) {
  given_mission();
  play_until_run(Role::executor);
  when(Say{{"use cents"}});
  BOOST_TEST(view().listens);
  when(Say{{"and round down"}});
  when(Hear{run().run, 1});
  BOOST_TEST(rules::messages_to_hear(card()).at(0).text == "and round down");
  run_reports();

  play_until_run(Role::executor);
  when(Say{{"keep the old name"}});
  when(Hear{run().run, 3});
  run_reports();
  play_on();

  BOOST_TEST(card().runs == 4U);
}

BOOST_AUTO_TEST_CASE(a_long_message_or_one_for_codex_waits_for_the_next_turn) {
  given_mission();
  play_until_run(Role::executor);
  when(Say{{"", Blob{"long", 20'000}}});
  BOOST_TEST((!view().listens && rules::messages_to_hear(card()).empty()));

  given_mission({.account = "codex"});
  play_until_run(Role::executor);
  BOOST_TEST(!view().listens);
}

BOOST_AUTO_TEST_CASE(work_does_not_pass_before_its_verifier_has_read_a_late_message) {
  given_mission();
  play_until_run(Role::verifier);
  when(Say{{"mind the empty cart"}});
  run_reports();
  BOOST_TEST(all<WorkJudged>().empty());
  play_on();
  BOOST_TEST(card().runs == 4U);
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(no_agent_starts_while_a_person_is_in_its_conversation) {
  given_mission();
  play_until_run(Role::executor);
  const StartOperation takeover{{OperationKind::take_over, 1, id}};
  BOOST_TEST(refusal(takeover) == "card_busy");
  when(Stop{});
  run_ends(Ending::stopped);
  when(takeover);
  BOOST_TEST(refusal(takeover) == "taken_over");

  when(Retry{});
  BOOST_TEST(has(view().activity, "takeover"));

  when(EndOperation{.ended = {world.workspace().operations.at(0).seq}}, rules::engine());
  on(1).proceed();
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
