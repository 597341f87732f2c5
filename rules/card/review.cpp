#include "rules/card/review.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/card/filing.hpp"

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

}  // namespace

bool awaits_reviewer(const Card& card) {
  const bool is_hard =
      card.difficulty == Difficulty::hard || card.difficulty == Difficulty::very_hard;
  const auto& found = card.progress.verification;
  return is_hard && found && !found->is_empty && !card.progress.review;
}

void take_findings(Turn& turn, std::vector<ReviewFinding> findings) {
  for (ReviewFinding& finding : findings) {
    finding.choice = finding.severity == Severity::critical ? Choice::fix : Choice::drop;
  }
  turn.emit(WorkReviewed{turn.card().latest_commit(), std::move(findings)});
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
