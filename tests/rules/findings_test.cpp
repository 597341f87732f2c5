// The reviewer's findings.

#include "tests/rules/board.hpp"

namespace grid::test {
namespace {

struct Reviewed : Board {
  void reviewer_finds(const std::vector<Severity>& severities) {
    play_until_run(Role::reviewer);
    ReportFacts report = good_report();
    for (const Severity severity : severities)
      report.findings.push_back({severity, {std::to_string(report.findings.size())}});
    run_reports(report);
  }

  /// In autopilot, until the repairs are spent.
  void reviewer_keeps_finding(const std::vector<Severity>& severities) {
    for (int round = 0; round < 3; ++round) reviewer_finds(severities);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(findings, Reviewed)

using enum Stage;

BOOST_AUTO_TEST_CASE(a_critical_one_holds_autopilot_and_approval_until_it_is_decided) {
  given_mission({.difficulty = Difficulty::hard});
  const CardId reviewed = id;
  reviewer_keeps_finding({Severity::critical, Severity::minor});
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::review));
  BOOST_TEST(refusal(approval()) == "findings_on_fix");
  BOOST_TEST(refusal(MoveCard{.to = deliver, .tip = card().tree->tip}) == "findings_on_fix");

  Approve approve = approval();
  approve.choices = {{3, Choice::drop}};
  BOOST_TEST(refusal(approve) == "unknown_finding");
  approve.choices = {{1, Choice::later}, {2, Choice::later}};
  when(approve);
  BOOST_TEST((card().stage == deliver));
  BOOST_TEST(world.last_card() == reviewed + 1);
  BOOST_TEST(world.card(reviewed + 1)->follows == reviewed);
}

BOOST_AUTO_TEST_CASE(the_approval_that_is_offered_drops_those_on_fix_and_is_accepted) {
  given_mission({.difficulty = Difficulty::hard});
  reviewer_keeps_finding({Severity::critical, Severity::minor, Severity::critical});
  BOOST_TEST(view().waiting.value().commands.at(1) ==
             "gridctl approve 1 --finding 1=drop --finding 3=drop");
  when(Approve{.tip = card().tree->tip, .choices = {{1, Choice::drop}, {3, Choice::drop}}});
  BOOST_TEST((card().stage == deliver));
}

BOOST_AUTO_TEST_CASE(those_on_fix_go_back_and_a_fresh_reviewer_reads_the_result) {
  given_mission({.difficulty = Difficulty::very_hard});
  reviewer_keeps_finding({Severity::critical, Severity::major});
  when(RequestChanges{{"see the findings"}, {{2, Choice::fix}}});
  BOOST_TEST(all<FeedbackGiven>().back().findings.size() == 2U);
  play_until_run(Role::reviewer);
  BOOST_TEST(run().conversation == run().run);
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(a_major_one_is_not_dropped_where_no_person_reads_it) {
  given_card(
      {.difficulty = Difficulty::hard, .skip_plan_approval = true, .skip_human_review = true});
  reviewer_keeps_finding({Severity::major});
  BOOST_TEST(all<FeedbackGiven>().size() == 2U);
  BOOST_TEST(waits_at(CheckpointKind::review));
}

BOOST_AUTO_TEST_CASE(a_summary_keeps_what_was_not_fixed_through_later_reviews) {
  given_card({.difficulty = Difficulty::hard, .skip_plan_approval = true});
  reviewer_finds({Severity::major, Severity::critical, Severity::minor});
  BOOST_TEST(view().unfixed.size() == 2U);
  when(RequestChanges{{"fix the critical one"}});
  BOOST_TEST(view().unfixed.size() == 2U);
  reviewer_finds({});
  BOOST_TEST_REQUIRE(view().unfixed.size() == 1U);
  BOOST_TEST(view().unfixed[0].severity == Severity::major);
}

BOOST_AUTO_TEST_CASE(one_that_is_repeated_stays_with_its_follow_up_until_it_is_graver) {
  const auto reviewer_repeats = [&](Severity severity, const std::string& title) {
    play_until_run(Role::reviewer);
    ReportFacts report = good_report();
    report.findings.push_back({.severity = severity, .title = {title}, .fingerprint = "leak"});
    run_reports(report);
  };
  given_card({.difficulty = Difficulty::hard, .skip_plan_approval = true});
  const CardId follow_up = id + 1;
  reviewer_repeats(Severity::major, "A leak");
  when(RequestChanges{{"rename it"}, {{1, Choice::later}}});

  reviewer_repeats(Severity::major, "a leak.");
  BOOST_TEST((view().findings.at(0).choice == Choice::later));
  BOOST_TEST(view().findings.at(0).follow_up == follow_up);
  BOOST_TEST(view().unfixed.size() == 1U);
  when(RequestChanges{{"once more"}, {{1, Choice::later}}});
  BOOST_TEST(world.last_card() == follow_up);

  reviewer_repeats(Severity::critical, "A leak!");
  BOOST_TEST((view().findings.at(0).choice == Choice::fix));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
