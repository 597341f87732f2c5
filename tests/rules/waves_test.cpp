// Whose turn it is among the subcards, and gap planning.

#include "tests/rules/campaign.hpp"

namespace grid::test {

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

BOOST_AUTO_TEST_CASE(a_masterplans_evidence_shows_what_was_excused_in_its_subcards) {
  const GapName gap{FindingKind::unproved, "cart.py"};
  given_pipeline({part(), part()});
  id = 2;
  play_until_run(Role::executor);
  run_reports(report_with([&](ReportFacts& report) { report.excuses = {{gap, {"no way"}}}; }));
  check_finds({{gap.kind, gap.file}});
  play_until_run(Role::verifier);
  run_reports(report_with([&](ReportFacts& report) { report.accepted = {gap}; }));
  for (const CardId card : {2, 3, 1}) finish(card);
  BOOST_TEST(card().progress.verification->excused.size() == 1U);
  BOOST_TEST(card().progress.verification->excuses.size() == 1U);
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

BOOST_AUTO_TEST_CASE(a_stopped_subcard_that_the_planner_gives_up_on_has_one_checkpoint) {
  given_pipeline({part()});
  id = 2;
  fail_checks(3);
  when(Stop{});
  id = 1;
  play_until_run(Role::planner);
  run_reports(plan_of({}));
  id = 2;
  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(all<CheckpointOpened>().size() == all<CheckpointResolved>().size() + 1);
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

BOOST_AUTO_TEST_CASE(a_subcard_asks_before_it_waits_for_a_card_that_may_need_the_checkout) {
  when(FileCard{.project = 1,
                .title = "A masterplan",
                .changes = {.type = "master", .workspace_mode = WorkspaceMode::branch},
                .start = true});
  when(EndStep{.step = 1,
               .worktree = WorktreeReady{"grid/1", "/shop", "base", WorkspaceMode::branch}},
       rules::engine());
  run_reports(plan_of({part(), part({0})}));
  when(approval());
  when(FileCard{.project = 1, .title = "Another"});
  id = 3;
  BOOST_TEST_REQUIRE((card().stage == Stage::doing && !card().checkpoint));

  when(EditCard{.changes = {.blocked_by = CardIds{{2, 4}}}});

  BOOST_TEST(waits_at(CheckpointKind::conflict));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
