#pragma once
// Competing attempts: subcards that each do one card's work from its plan. The card takes the best
// one's commit as its own, and goes on as if its executor had made it. All of these are about the
// current card.

#include "rules/stages/due.hpp"
#include "rules/state/decision.hpp"

namespace grid::rules {

/// Refuses more attempts than the card's budgets could start, or any for work that has no use for
/// them. For a card that has just been started, or been given some.
Result<> check_attempts(Decision& decision);

/// For a card in Doing. Nothing if it has no attempts, or has the chosen one's work.
Due run_attempts(Decision& decision);

/// The move that closes an attempt whose checks hold.
CardMoved attempt_has_held(const Card& attempt);

/// Those of its attempts.
std::vector<CardId> passed_attempts(auto& cards, const Card& card) {
  std::vector<CardId> passed = card.progress.contest.attempts;
  std::erase_if(passed, [&](CardId id) { return cards.card(id)->resolution != Resolution::done; });
  return passed;
}

/// Those that the evidence cannot tell apart, once they have been compared.
std::vector<CardId> best_attempts(const Card& card, const std::vector<const Card*>& passed);

std::vector<CardId> best_attempts(auto& cards, const Card& card) {
  std::vector<const Card*> passed;
  for (const CardId id : passed_attempts(cards, card)) passed.push_back(cards.card(id));
  return best_attempts(card, passed);
}

/// The reviewer has said which of those it prefers, or has failed to.
void break_tie(Decision& decision, const ReportFacts& report);

void choose_attempt(Decision& decision, CardId attempt, Note reason);

/// Closes those that the card has no use for any more.
void close_stray_attempts(Decision& decision);

}  // namespace grid::rules
