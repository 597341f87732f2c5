#include "rules/card/review.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/mission/routes.hpp"

namespace grid::rules {
namespace {

std::vector<ReviewFinding> all_findings(const Card& card) {
  return card.progress.review.value_or(WorkReviewed{}).findings;
}

void file_follow_up(Turn& turn) {
  const Card& card = turn.card();
  CardFiled filed{.project = card.project,
                  .title = shorten("Follow-up: " + card.title, limits::title_characters),
                  .type = "auto",
                  .follows = card.id};
  turn.on(0, [&] { file_card(turn, std::move(filed)); });
}

bool wants_reviewer(const Card& card) {
  if (const auto& mission = card.mission) {
    if (mission->policy.review != ReviewPolicy::automatic)
      return mission->policy.review != ReviewPolicy::off;
    if (mission->route != Route::flow) return mission->route == Route::pipeline;
  }
  return card.difficulty == Difficulty::hard || card.difficulty == Difficulty::very_hard;
}

/// No person is going to choose among its findings.
bool is_left_to_grid(const Card& card) {
  return card.mission || is_in_autopilot(card) || card.options.skip_human_review;
}

/// The simple route has one for its review, beside the one for its checks.
bool has_a_repair_left(const Card& card) {
  const Dealings& executor = card.progress.with(Role::executor);
  if (!card.mission || card.mission->route != Route::simple)
    return executor.repairs < most_repairs(card);
  return std::all_of(executor.feedback.begin(), executor.feedback.end(),
                     [](const Feedback& earlier) { return earlier.given.findings.empty(); });
}

}  // namespace

bool awaits_reviewer(const Card& card) {
  const auto& found = card.progress.verification;
  return wants_reviewer(card) && found && !found->is_empty && !card.progress.review;
}

void take_findings(Turn& turn, std::vector<ReviewFinding> findings) {
  const bool is_automatic = is_left_to_grid(turn.card());
  std::vector<ReviewFinding> material;
  for (ReviewFinding& finding : findings) {
    const bool counts = is_automatic && finding.severity != Severity::minor;
    finding.choice = counts || finding.severity == Severity::critical ? Choice::fix : Choice::drop;
    if (counts) material.push_back(finding);
  }
  turn.emit(WorkReviewed{turn.card().latest_commit(), findings});
  if (material.empty() || !has_a_repair_left(turn.card())) return;
  turn.emit(FindingsDecided{std::move(findings)});
  send_back(turn, {.role = Role::executor,
                   .kind = FeedbackKind::repair,
                   .message = {"The reviewer found what has to be fixed."},
                   .findings = std::move(material)});
}

std::vector<ReviewFinding> findings_on(const Card& card, Choice choice) {
  std::vector<ReviewFinding> findings = all_findings(card);
  std::erase_if(findings, [&](const ReviewFinding& finding) { return finding.choice != choice; });
  return findings;
}

Result<> decide_findings(Turn& turn, const std::vector<FindingChoice>& choices) {
  const Card& card = turn.card();
  FindingsDecided decided{card.stage == Stage::review ? all_findings(card)
                                                      : std::vector<ReviewFinding>{}};
  bool defers = false;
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
    defers |= decided.findings[picked.finding - 1].choice == Choice::later;
  }
  if (decided.findings.empty()) return {};
  if (defers) decided.follow_up = turn.next_number();
  turn.emit(std::move(decided));
  if (defers) file_follow_up(turn);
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
