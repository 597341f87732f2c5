// Competing attempts.

#include "rules/policy/checkpoints.hpp"
#include "rules/queries/answers.hpp"
#include "tests/rules/campaign.hpp"

namespace grid::test {
namespace {

/// The card is 1, and its attempts count from 2.
struct Contestants : Campaign {
  void given_attempts(const CardChanges& changes = {.attempts = 3}) {
    given_mission(changes);
    play_on();
  }
  void finish_all() {
    for (const CardId attempt : std::vector(world.card(1)->attempts)) finish(attempt);
    id = 1;
  }
  void comparison_finds(std::vector<CrossTest> failures) {
    play_until_step(StepKind::compare);
    when(EndStep{.step = card().step->intent.step,
                 .compared = AttemptsCompared{std::move(failures)}},
         rules::engine());
  }
  CardId chosen() const { return world.card(1)->progress.contest.chosen.value().attempt; }
  const std::string& commit_of(CardId card) const {
    return world.card(card)->progress.verification.value().commit;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(attempts, Contestants)

BOOST_AUTO_TEST_CASE(they_share_one_plan_and_take_the_accounts_in_turn) {
  given_attempts({.attempts = 3, .attempt_accounts = {"claude", "codex"}});
  finish_all();

  BOOST_TEST(roles() == "planner executor executor executor ");
  std::string payers;
  for (const RunStarted& run : all<RunStarted>()) payers += run.account + " ";
  BOOST_TEST(payers == "claude claude codex claude ");
  BOOST_TEST((world.card(4)->progress.plan == card().progress.plan));
}

BOOST_AUTO_TEST_CASE(the_one_that_passes_the_others_tests_is_taken_as_the_cards_own) {
  given_attempts();
  finish_all();

  comparison_finds({{.code = 2, .tests = 3}, {.code = 4, .tests = 3}});

  BOOST_TEST(chosen() == 3U);
  BOOST_TEST(card().step.value().intent.commit == commit_of(3));
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(roles() == "planner executor executor executor verifier ");
}

BOOST_AUTO_TEST_CASE(two_that_share_a_mistake_do_not_outvote_the_third) {
  given_attempts();
  finish_all();

  comparison_finds({{2, 3}, {4, 3}, {3, 2}, {3, 4}});

  play_until_run(Role::reviewer);
  run_reports(report_with([](ReportFacts& report) { report.choice = 3; }));
  BOOST_TEST(chosen() == 3U);
}

BOOST_AUTO_TEST_CASE(a_contradiction_that_the_reviewer_does_not_settle_waits_for_a_person) {
  given_attempts({.attempts = 2});
  finish_all();
  comparison_finds({{2, 3}, {3, 2}});

  play_on();

  BOOST_TEST(has(card().checkpoint.value().message.text, "gridctl card choose"));
  const auto is_a_choice = [](const AnswerView& answer) { return answer.verb == Verb::choose; };
  BOOST_TEST(std::ranges::count_if(rules::answers_to(world, card()), is_a_choice) == 2);
  when(ChooseAttempt{3});
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(the_reviewer_cannot_choose_one_that_is_beaten) {
  given_attempts();
  finish_all();
  comparison_finds({{2, 3}});

  play_until_run(Role::reviewer);
  run_reports(report_with([](ReportFacts& report) { report.choice = 2; }));

  BOOST_TEST(chosen() == 3U);
}

BOOST_AUTO_TEST_CASE(one_that_fails_closes_and_only_the_last_asks_a_person) {
  given_attempts({.attempts = 2});
  id = 2;
  fail_checks(3);
  BOOST_TEST((card().resolution == Resolution::dropped));
  BOOST_TEST(all<CheckpointOpened>().empty());

  id = 3;
  fail_checks(3);
  BOOST_TEST(waits_at(CheckpointKind::failure));

  when(Reject{});
  id = 1;
  BOOST_TEST(has(card().checkpoint.value().message.text, "None of its attempts"));
  when(Retry{});
  play_until_run(Role::executor);
}

BOOST_AUTO_TEST_CASE(a_person_at_the_gate_may_choose_another) {
  given_card({.skip_plan_approval = true, .attempts = 3});
  play_on();
  id = 4;
  fail_checks(3);
  finish_all();
  comparison_finds({{3, 2}});
  play_on();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::review));
  BOOST_TEST(contains(rules::answering_commands(card()), "gridctl card choose 3"));
  BOOST_TEST(has(card().checkpoint->message.text, "attempt 2; 3 fails the tests of 2"));
  BOOST_TEST(refusal(ChooseAttempt{4}) == "not_passed");

  when(ChooseAttempt{3});

  BOOST_TEST(card().step.value().intent.commit == commit_of(3));
  play_on();
  BOOST_TEST(waits_at(CheckpointKind::review));
  when(approval());
  play_on();
  BOOST_TEST(refusal(ChooseAttempt{2}) == "delivered");
}

BOOST_AUTO_TEST_CASE(they_end_with_their_card) {
  given_attempts();
  when(MoveCard{.to = Stage::inbox});
  for (const CardId attempt : card().attempts) BOOST_TEST(!world.card(attempt)->is_open());
  id = 2;
  BOOST_TEST(refusal(MoveCard{.to = Stage::doing}) == "bad_family");
}

BOOST_AUTO_TEST_CASE(in_a_pipeline_each_part_has_them) {
  must(attempt(filing_of({.goal = "implement search", .flags = {.route = RouteChoice::pipeline}},
                         {.attempts = 2})));
  play_until_run(Role::planner);
  run_reports(plan_of({part()}));
  finish(2);
  BOOST_TEST((card().progress.contest.attempts == std::vector<CardId>{3, 4}));
  finish(3);
  finish(4);
  id = 2;
  when(Proceed{}, rules::engine());
  finish(2);
  BOOST_TEST((card().resolution == Resolution::done));
  finish(1);
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(more_than_the_budget_can_start_are_refused) {
  const auto filing = [](std::uint32_t count) {
    return filing_of({.goal = "implement search", .flags = {.budget = Money{250'000}}},
                     {.attempts = count});
  };
  const Error error = error_of(attempt(filing(3)));
  BOOST_TEST(error.code == "too_many_attempts");
  BOOST_TEST(has(error.message, "$0.25"));
  BOOST_TEST(world.last_card() == 0U);
  must(attempt(filing(2)));

  WorkspaceSettings settings = workspace_settings();
  settings.max_runs_per_day = 2;
  when(ConfigureWorkspace{settings});
  BOOST_TEST(refusal(filing_of({.goal = "add a cart"}, {.attempts = 3})) == "too_many_attempts");
}

BOOST_AUTO_TEST_CASE(work_that_no_test_could_judge_has_none) {
  const FileCard filing{
      .project = 1, .title = "Why", .changes = {.type = "research", .attempts = 2}, .start = true};
  BOOST_TEST(refusal(filing) == "too_many_attempts");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
