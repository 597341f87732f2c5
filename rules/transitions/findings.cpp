#include "rules/transitions/findings.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/roles.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

void file_follow_up(Decision& decision) {
  const Card& card = decision.card();
  CardFiled filed{.project = card.project,
                  .title = shorten("Follow-up: " + card.title, limits::title_characters),
                  .type = "auto",
                  .follows = card.id};
  decision.on(0, [&] { file_card(decision, std::move(filed)); });
}

/// No person is going to choose among its findings.
bool is_unattended(const Card& card) {
  return card.effective_mission() != nullptr || is_in_autopilot(card) ||
         card.options.skip_human_review;
}

/// The simple route has one for its review, beside the one for its checks.
bool has_a_repair_left(const Card& card) {
  const RoleState& executor = card.progress.of(Role::executor);
  if (!card.mission || card.mission->route != Route::simple)
    return executor.repairs < most_repairs(card);
  return std::all_of(executor.feedback.begin(), executor.feedback.end(),
                     [](const Feedback& earlier) { return earlier.given.findings.empty(); });
}

/// A finding that was left for later, or accepted, stays so when a review repeats it, unless it has
/// become graver.
void recall_choice(const Card& card, ReviewFinding& finding) {
  for (const ReviewFinding& earlier : card.progress.decided) {
    if (!is_a_repeat(finding, earlier)) continue;
    finding.follow_up = earlier.follow_up;
    if (earlier.choice != Choice::fix && finding.severity <= earlier.severity)
      finding.choice = earlier.choice;
  }
}

bool needs_a_follow_up(const ReviewFinding& finding) {
  return finding.choice == Choice::later && finding.follow_up == 0;
}

}  // namespace

void take_findings(Decision& decision, std::vector<ReviewFinding> findings) {
  const bool is_automatic = is_unattended(decision.card());
  std::vector<ReviewFinding> material;
  for (ReviewFinding& finding : findings) {
    const bool counts = is_automatic && finding.severity != Severity::minor;
    finding.choice = counts || finding.severity == Severity::critical ? Choice::fix : Choice::drop;
    recall_choice(decision.card(), finding);
    if (counts && finding.choice == Choice::fix) material.push_back(finding);
  }
  decision.emit(WorkReviewed{decision.card().latest_commit(), findings});
  if (material.empty() || !has_a_repair_left(decision.card())) return;
  decision.emit(FindingsDecided{std::move(findings)});
  send_back(decision, {.role = Role::executor,
                       .kind = FeedbackKind::repair,
                       .message = {"The reviewer found what has to be fixed."},
                       .findings = std::move(material)});
}

Result<> decide_findings(Decision& decision, const std::vector<FindingChoice>& choices) {
  const Card& card = decision.card();
  FindingsDecided decided{card.stage == Stage::review ? all_findings(card)
                                                      : std::vector<ReviewFinding>{}};
  for (const FindingChoice& picked : choices) {
    if (picked.finding == 0 || picked.finding > decided.findings.size()) {
      return bad_input("unknown_finding",
                       fmt::format("card {} has no finding {}", card.id, picked.finding),
                       fmt::format("it has {} to decide; see them with `gridctl card show {}`",
                                   decided.findings.size(), card.id));
    }
    decided.findings[picked.finding - 1].choice = picked.choice;
  }
  for (const FindingChoice& picked : choices) {
    ReviewFinding& finding = decided.findings[picked.finding - 1];
    if (!needs_a_follow_up(finding)) continue;
    decided.follow_up = decision.next_number();
    // Without a fingerprint it could not be known again.
    if (!finding.fingerprint.empty()) finding.follow_up = decided.follow_up;
  }
  if (decided.findings.empty()) return {};
  const bool defers = decided.follow_up != 0;
  decision.emit(std::move(decided));
  if (defers) file_follow_up(decision);
  return {};
}

Result<> refuse_while_fixes_are_due(const Card& card) {
  const std::vector<ReviewFinding> findings = all_findings(card);
  std::vector<std::string> numbers;
  for (std::size_t number = 1; number <= findings.size(); ++number) {
    if (findings[number - 1].choice == Choice::fix) numbers.push_back(std::to_string(number));
  }
  if (numbers.empty()) return {};
  return refused(
      "findings_on_fix",
      fmt::format("card {} has findings on fix: {}", card.id, join(numbers, ", ")),
      fmt::format("send it back with `gridctl request-changes {0} -m NOTE`, or accept one with "
                  "`gridctl approve {0} --finding {1}=drop`",
                  card.id, numbers.front()));
}

}  // namespace grid::rules
