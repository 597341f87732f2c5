#include "tests/simulator/fakes/reports.hpp"

#include "tests/support/facts.hpp"

namespace grid::test {
namespace {

AddSections sections_for(const rules::Card& card, Role role) {
  if (rules::base_role(role) == Role::executor) {
    return {{{"Review", "## Review\n### Summary\n### Changes\n### How to verify\n### Risks\n"},
             {"Summary", "## Summary\n"}},
            /*replace=*/true};
  }
  if (role != Role::planner) return {};
  if (card.config->manner == Manner::guided) {
    return {{{"Goal", "## Goal\n"}, {"Steps", "## Steps\n- [ ] One\n- [ ] Two (you)\n"}}, true};
  }
  return {{{"Plan", "## Plan\n"}, {"Tasks", "## Tasks\n- [ ] One\n"}, {"Related", "## Related\n"}},
          /*replace=*/true};
}

std::vector<PlannedSubcard> any_waves(const std::vector<rules::ProjectEntry>& projects, Dice& dice,
                                      Blobs& blobs) {
  std::vector<PlannedSubcard> subcards(1 + dice.below(3));
  for (std::size_t place = 0; place < subcards.size(); ++place) {
    PlannedSubcard& subcard = subcards[place];
    subcard.title = "A part";
    subcard.text = text_of("## Tasks\n- [ ] One\n", blobs);
    subcard.files = {dice.among({"cart.py", "shop.py", "till.py"})};
    if (dice.one_in(2)) subcard.project = projects.back().name;
    if (place > 0 && dice.one_in(2))
      subcard.blocked_by = {static_cast<std::uint32_t>(dice.below(place))};
  }
  return subcards;
}

GapName any_gap_in_the_proof(Dice& dice) {
  using enum FindingKind;
  return {dice.among({unproved, unproved, tests_missing, old_tests_fail}),
          dice.among({"test_cart.py", "test_cart.py", "test_till.py"})};
}

void add_trouble(Role role, ReportFacts& report, Dice& dice) {
  switch (dice.below(10)) {
    case 0:
      report.malformed = Note{"no grid block"};
      break;
    case 1:
      report.failure = Note{"it cannot be done"};
      break;
    case 2:
      report.escalate = Note{"it is bigger"};
      break;
    case 3:
      report.no_change = Note{"it is there already"};
      break;
    case 4:
    case 5:
      report.ask = Question{.kind = dice.among({CheckpointKind::decision, CheckpointKind::decision,
                                                CheckpointKind::human_action}),
                            .decision_class = dice.any<DecisionClass>(),
                            .fallback = Note{"yes"}};
      break;
    default:
      report.verdict = Verdict::fail;
      report.stops = {{1, dice.among({CheckpointKind::human_verify, CheckpointKind::decision})}};
      if (rules::base_role(role) == Role::planner) report.hazard = dice.any<Hazard>();
  }
}

}  // namespace

CardText text_of(std::string_view body, Blobs& blobs) {
  return {blobs.add(card_text(body)), markdown::outline_of(body)};
}

Proposal any_report(const rules::Card& card, const std::vector<rules::ProjectEntry>& projects,
                    Dice& dice, std::size_t trouble) {
  const RunStarted& run = card.run->intent;
  Proposal proposal{.edit = sections_for(card, run.role)};
  ReportFacts report = good_report();
  report.text = proposal.blobs.add("A report");
  report.type = dice.among({"feature", "chore"});
  report.score = static_cast<std::uint32_t>(dice.below(101));
  if (rules::base_role(run.role) == Role::planner && card.config->role == TypeRole::master &&
      !dice.one_in(8)) {
    report.subcards = any_waves(projects, dice, proposal.blobs);
  }
  if (run.role == Role::reviewer && dice.percent(4 * trouble))
    report.findings = {{.severity = dice.any<Severity>(), .is_complete = dice.one_in(2)}};
  if (rules::base_role(run.role) == Role::executor && dice.one_in(2))
    report.excuses = {{{FindingKind::unproved}}, {{FindingKind::tests_missing, "test_cart.py"}}};
  if (run.role == Role::verifier && dice.one_in(2))
    report.accepted = {any_gap_in_the_proof(dice), {FindingKind::unproved, "test_cart.py"}};
  if (const auto& attempts = card.progress.contest.attempts; !attempts.empty())
    report.choice = attempts.at(dice.below(attempts.size()));
  if (run.role == Role::debugger) {
    report.hypothesis =
        Hypothesis{.result = dice.any<Outlook>(), .fingerprint = std::to_string(dice.below(5))};
  }
  if (dice.one_in(6)) report.lesson_list = {{.fingerprint = std::to_string(dice.below(3))}};
  if (dice.percent(trouble)) add_trouble(run.role, report, dice);
  proposal.action = EndRun{.run = run.run, .report = std::move(report)};
  return proposal;
}

Evidence any_evidence(const std::string& commit, Dice& dice, std::size_t trouble) {
  Evidence evidence{.commit = commit, .base = "base", .tests = TestResult::passed, .has_ui = true};
  evidence.proof.emplace();
  if (!dice.percent(trouble)) return evidence;
  if (dice.one_in(3)) {
    const GapName gap = any_gap_in_the_proof(dice);
    evidence.findings = {{gap.kind, gap.file}};
    return evidence;
  }
  evidence.findings = {{dice.one_in(3) ? dice.any<FindingKind>() : FindingKind::tests_failed}};
  if (evidence.findings.front().kind == FindingKind::tests_failed)
    evidence.tests =
        dice.among({TestResult::failed, TestResult::failed, TestResult::failed_on_base_too});
  return evidence;
}

Obstacle any_obstacle(StepKind kind, Dice& dice) {
  using enum Obstacle;
  switch (kind) {
    case StepKind::ready:
      return dice.among({fault, setup_failed, checkout_busy, disk_full, cannot_run});
    case StepKind::check:
      return dice.among({fault, setup_failed, hook_refused, branch_moved, disk_full, cannot_run,
                         message_refused});
    case StepKind::squash:
      return dice.among({fault, message_refused, disk_full});
    case StepKind::deliver:
      return dice.among({fault, base_moved, merge_conflict, merged_tests_failed, checkout_busy,
                         base_rewritten, base_rebased, blocker_unlanded, remote_refused,
                         disk_full});
    case StepKind::start_server:
      return dice.among({fault, no_ui, server_failed});
    default:
      return fault;
  }
}

}  // namespace grid::test
