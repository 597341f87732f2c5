#pragma once
// What may still be spent: by the card's family, this month by its project and the workspace, and
// today.

#include "rules/stages/due.hpp"

namespace grid::rules {

struct Budget {
  BudgetScope scope = BudgetScope::mission;
  Money limit;  // 0 is none.
  Money spent;
  Money reserved;  // The caps of live runs.

  std::int64_t left() const { return limit.micros - spent.micros - reserved.micros; }
};

/// Of the current card, with its masterplan and all subcards.
Budget family_budget(Decision& decision);
/// Project 0 is the workspace.
Budget monthly_budget(Decision& decision, ProjectId project);
/// Of the workspace.
Budget daily_budget(Decision& decision);
/// Whether there is a limit besides the day's, which holds unless a person lifts it.
bool has_a_chosen_limit(Decision& decision);

/// Of all that bind the current card, the one with the least unspent.
std::optional<Budget> tightest_budget(Decision& decision);

/// What the budgets require before a run of the current card; nothing if it may start.
Due check_budget(Decision& decision, const Account& account);
/// Gives the run its share of what is left, if there is a limit.
void cap(Decision& decision, const Account& account, RunStarted& run);
/// For a card at a checkpoint about money.
bool budget_has_cleared(Decision& decision);
/// For the same: when that will be so by itself. No time if it will not.
Time budget_clears_at(Decision& decision);
/// A person lets the card go on past such a checkpoint.
void accept_spending(Decision& decision, Subject subject);
/// "Raise ...", naming where the card's limit came from.
std::string how_to_raise_budget(Decision& decision);

/// The tokens at the account's prices. Nothing if it has none for the model.
std::optional<Money> price_of(const Account& account, const std::string& model,
                              const Tokens& tokens);

}  // namespace grid::rules
