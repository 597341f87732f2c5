// Gaps in the proof, their excuses, and the verdict that comes before a landing.

#include "tests/rules/board.hpp"

namespace grid::test {
namespace {

const Finding removal{FindingKind::tests_missing, "test_cart.py", 0, {"a test is gone"}};
const GapName its_name{removal.kind, removal.file};

struct Judging : Board {
  void executor_excuses(const GapName& gap) {
    play_until_run(Role::executor);
    ReportFacts report = good_report();
    report.excuses = {{gap, {"the card asks for it"}}};
    run_reports(report);
  }

  void verifier_gives(Verdict verdict, std::vector<GapName> accepted = {}) {
    play_until_run(Role::verifier);
    ReportFacts report = good_report();
    report.verdict = verdict;
    report.accepted = std::move(accepted);
    run_reports(report);
  }

  std::size_t runs_of(Role role) const {
    const std::vector<RunStarted> runs = all<RunStarted>();
    return static_cast<std::size_t>(
        std::count_if(runs.begin(), runs.end(), [&](const auto& run) { return run.role == role; }));
  }

  ProofDemand demand() {
    play_until_step(StepKind::check);
    return card().step->intent.proof;
  }

  bool has_landed() const { return !all<WorkDelivered>().empty(); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(judging, Judging)

BOOST_AUTO_TEST_CASE(a_gap_in_the_proof_goes_back_once_and_then_to_a_person) {
  given_mission();
  check_finds({removal});
  check_finds({removal});
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::failure));
  BOOST_TEST(runs_of(Role::executor) == 2U);

  when(approval());
  play_on();
  BOOST_TEST(all<WorkApproved>().at(0).is_override);
  BOOST_TEST(has_landed());
}

BOOST_AUTO_TEST_CASE(a_gap_that_a_person_accepts_stays_on_show) {
  const Finding unproved{FindingKind::unproved, "cart.py"};
  given_card({.skip_plan_approval = true});
  check_finds({unproved});
  check_finds({unproved});
  when(approval());
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(card().progress.verification->gaps.size() == 1U);
}

BOOST_AUTO_TEST_CASE(an_excuse_counts_once_the_verifier_names_that_gap) {
  given_mission();
  check_finds({removal});
  executor_excuses({FindingKind::tests_removed});
  check_finds({removal});
  verifier_gives(Verdict::pass, {its_name});
  play_on();

  BOOST_TEST(has_landed());
  BOOST_TEST(card().progress.verification->status == Status::clear);
  BOOST_TEST(card().progress.verification->excused.size() == 1U);
  BOOST_TEST(runs_of(Role::verifier) == 1U);
}

BOOST_AUTO_TEST_CASE(a_pass_that_names_no_gap_or_another_excuses_nothing) {
  given_mission();
  executor_excuses(its_name);
  check_finds({removal});
  verifier_gives(Verdict::pass);
  check_finds({removal});
  verifier_gives(Verdict::pass, {{removal.kind}, {removal.kind, "other.py"}});
  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(!has_landed());
}

BOOST_AUTO_TEST_CASE(only_a_gap_in_the_proof_can_be_excused) {
  given_mission();
  executor_excuses({FindingKind::tests_failed});
  check_finds({{FindingKind::tests_failed}}, TestResult::failed);
  play_until([&] { return card().run.has_value(); });
  BOOST_TEST(run().role == Role::executor);
}

BOOST_AUTO_TEST_CASE(no_agent_excuses_a_run_that_ended_early) {
  given_mission();
  executor_excuses({FindingKind::tests_missing});
  check_finds({{FindingKind::tests_missing}});
  play_until([&] { return card().run.has_value(); });
  BOOST_TEST(run().role == Role::executor);
}

BOOST_AUTO_TEST_CASE(a_check_that_made_no_proof_is_made_again) {
  given_mission();
  play_until_step(StepKind::check);
  EndStep ended = success_of(card().step->intent, card().tree->tip);
  ended.evidence->proof->not_shown = {Omission::proof_off};
  when(ended, rules::engine());
  BOOST_TEST(card().is_in(StepKind::check));
}

BOOST_AUTO_TEST_CASE(a_verdict_on_an_excuse_does_not_stand_for_what_a_forge_merged) {
  given_card({.skip_plan_approval = true});
  executor_excuses(its_name);
  check_finds({removal});
  verifier_gives(Verdict::pass, {its_name});
  play_on();
  when(approval());
  play_until_step(StepKind::deliver);
  EndStep ended = success_of(card().step->intent, card().tree->tip);
  ended.delivered->landed = "merge";
  when(ended, rules::engine());
  BOOST_TEST_REQUIRE(card().is_in(StepKind::check));
  BOOST_TEST(card().step->intent.commit == "merge");
}

BOOST_AUTO_TEST_CASE(an_accepted_excuse_is_for_one_commit) {
  given_mission();
  executor_excuses(its_name);
  check_finds({removal});
  verifier_gives(Verdict::pass, {its_name});
  play_until_step(StepKind::deliver);
  step_meets(Obstacle::merged_tests_failed);
  check_finds({removal});
  BOOST_TEST(card().progress.verification->gaps.size() == 1U);
  BOOST_TEST(card().is_in(StepKind::throwaway));
}

BOOST_AUTO_TEST_CASE(a_failed_verdict_is_a_repair_and_lands_nothing) {
  given_mission();
  for (int round = 0; round < 3; ++round) verifier_gives(Verdict::fail);
  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(runs_of(Role::executor) == 3U);
  BOOST_TEST(!has_landed());
}

BOOST_AUTO_TEST_CASE(the_first_failed_verdict_has_a_repair_of_its_own) {
  given_mission();
  check_finds({{FindingKind::stub}});
  check_finds({{FindingKind::stub}});
  verifier_gives(Verdict::fail);
  BOOST_TEST(card().stage == Stage::doing);
  verifier_gives(Verdict::fail);
  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_CASE(a_pass_with_a_major_finding_is_a_fail) {
  given_mission();
  play_until_run(Role::verifier);
  ReportFacts report = good_report();
  report.findings = {{.severity = Severity::major}};
  run_reports(report);
  BOOST_TEST(card().stage == Stage::doing);
}

BOOST_AUTO_TEST_CASE(a_type_without_verify_is_verified_where_no_person_approves) {
  WorkspaceSettings settings = workspace_settings();
  settings.card_types = {{"rush", {Stage::inbox, Stage::doing, Stage::deliver, Stage::closed}}};
  when(ConfigureWorkspace{settings});
  given_card({.type = "rush"});
  play_until_run(Role::verifier);
  BOOST_TEST(!has_landed());
}

BOOST_AUTO_TEST_CASE(a_feature_owes_new_tests_and_a_chore_does_not) {
  given_mission();
  BOOST_TEST(demand() == ProofDemand::new_tests);

  given_mission();
  play_until_run(Role::planner);
  ReportFacts plan = good_report();
  plan.type = "chore";
  run_reports(plan);
  BOOST_TEST(demand() == ProofDemand::old_tests);

  when(FileCard{
      .project = 1, .title = "Refactor the cart", .changes = {.type = "agent"}, .start = true});
  BOOST_TEST(demand() == ProofDemand::old_tests);

  given_settings([](Settings& settings) { settings.proof = ProofSetting::off; });
  given_mission();
  BOOST_TEST(demand() == ProofDemand::none);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
