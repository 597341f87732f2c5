// Where a mission stops for a person.

#include "tests/rules/campaign.hpp"

namespace grid::test {
namespace {

ReportFacts reversible_question() {
  return {.ask = Question{
              CheckpointKind::decision, DecisionClass::reversible, {"Colour?"}, {}, Note{"teal"}}};
}

}  // namespace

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
  BOOST_TEST(card().stage == Stage::verify);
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

BOOST_AUTO_TEST_CASE(syncing_the_branch_does_not_approve_a_hazardous_plan_for_gaps) {
  given_pipeline({part()});
  id = 2;
  fail_checks(3);
  id = 1;
  play_until_run(Role::planner);
  ReportFacts plan = plan_of({part()});
  plan.hazard = Hazard::destroys_data;
  run_reports(plan);
  when(SyncBranch{});
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::plan));
  BOOST_TEST(!world.card(3)->is_busy());
}

BOOST_AUTO_TEST_CASE(a_hazard_waits_for_a_person_in_a_type_without_prepare_too) {
  when(filing_of({.goal = "drop the orders table"}, {.type = "agent"}));
  play_on();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::plan));
  when(RequestChanges{});
  play_on();
  BOOST_TEST(roles() == "");
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::plan));
  when(approval());
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(a_subcard_of_an_autopilot_mission_decides_what_is_reversible) {
  given_pipeline({part()});
  id = 2;
  play_until_run(Role::executor);
  run_reports(reversible_question());
  BOOST_TEST(all<DecisionMade>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(flags_and_the_preset_that_ask_for_stops_need_the_foreground) {
  using rules::needs_the_foreground;
  BOOST_TEST(needs_the_foreground({.preset = "interactive"}));
  BOOST_TEST(needs_the_foreground({.confirm = true}));
  BOOST_TEST(needs_the_foreground({.mode = Mode::guided}));
  BOOST_TEST(!needs_the_foreground({.preset = "careful"}));
  BOOST_TEST(!needs_the_foreground({}));
}

BOOST_AUTO_TEST_CASE(a_mission_that_is_resumed_with_stops_leaves_the_background) {
  given_goal("implement search", {}, /*background=*/true);
  when(ResumeMission{});
  BOOST_TEST(card().mission->background);
  when(ResumeMission{{.confirm = true}});
  BOOST_TEST(card().mission->mode == Mode::hands_on);
  BOOST_TEST(!card().mission->background);
  BOOST_TEST(world.ledger().background.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
