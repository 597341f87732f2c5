#include "rules/stages/budget.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/roles.hpp"
#include "rules/stages/accounts.hpp"

namespace grid::rules {
namespace {

/// A card's settings are fixed, but a limit that the project has raised since holds for it too.
Money limit_of(Decision& decision, const Card& head) {
  if (head.mission && head.mission->policy.budget) return *head.mission->policy.budget;
  const Money own = head.settings().budget_limit;
  if (own.micros == 0 || head.config->shell.budget_limit) return own;
  const Money present = decision.project(head.project)->settings->budget_limit;
  return present.micros == 0 || present.micros > own.micros ? present : own;
}

/// Those that have a limit, but for the day's.
std::vector<Budget> chosen_budgets(Decision& decision) {
  std::vector<Budget> budgets;
  if (limit_of(decision, head_of(decision)).micros > 0) budgets.push_back(family_budget(decision));
  for (const ProjectId project : {decision.card().project, ProjectId{0}}) {
    const Budget budget = monthly_budget(decision, project);
    if (budget.limit.micros > 0) budgets.push_back(budget);
  }
  return budgets;
}

/// All that have a limit.
std::vector<Budget> budgets_of(Decision& decision) {
  std::vector<Budget> budgets = chosen_budgets(decision);
  if (const Budget day = daily_budget(decision); day.limit.micros > 0) budgets.push_back(day);
  return budgets;
}

std::optional<Budget> first_spent(const std::vector<Budget>& budgets) {
  for (const Budget& budget : budgets) {
    if (budget.spent.micros >= budget.limit.micros) return budget;
  }
  return std::nullopt;
}

std::string_view spender_of(BudgetScope scope) {
  switch (scope) {
    case BudgetScope::project:
      return "This month the project";
    case BudgetScope::workspace:
      return "This month the workspace";
    case BudgetScope::day:
      return "Today (UTC) the workspace";
    case BudgetScope::mission:
      break;
  }
  return "The card";
}

std::string describe_spending(const Budget& budget) {
  return fmt::format("{} has cost {} of its {}.", spender_of(budget.scope),
                     format_money(budget.spent), format_money(budget.limit));
}

std::string how_to_raise(Decision& decision, BudgetScope scope) {
  if (scope == BudgetScope::mission) return how_to_raise_budget(decision);
  if (scope == BudgetScope::day) {
    return "The card goes on tomorrow, or once you raise daily_budget_limit with `gridctl budget "
           "set USD --daily`.";
  }
  return fmt::format("Raise it with `gridctl budget set USD --{}`.",
                     scope == BudgetScope::project ? "monthly" : "workspace");
}

/// The highest mark that the budget has passed.
std::optional<BudgetWarned> mark_of(const Budget& budget) {
  const double used =
      static_cast<double>(budget.spent.micros) / static_cast<double>(budget.limit.micros);
  if (used < 0.75) return std::nullopt;
  return BudgetWarned{budget.scope,
                      used < 0.9 ? BudgetMark::three_quarters : BudgetMark::nine_tenths,
                      budget.spent, budget.limit};
}

bool is_marked(const Card& head, const BudgetWarned& mark) {
  const std::vector<BudgetWarned>& marks = head.progress.history.budget_marks;
  return std::any_of(marks.begin(), marks.end(), [&](const BudgetWarned& known) {
    const bool is_of_this_limit = known.scope == mark.scope && known.limit == mark.limit;
    return known.mark == mark.mark && (mark.mark == BudgetMark::unpriced || is_of_this_limit);
  });
}

bool names_no_cost(const Account& account) {
  const bool names_its_own =
      account.kind == AccountKind::claude || account.kind == AccountKind::command;
  return !names_its_own && account.prices.empty();
}

Event ask(Decision& decision, Subject subject, std::string text) {
  return numbered(
      decision.card(),
      {.kind = CheckpointKind::budget, .subject = subject, .message = {std::move(text)}});
}

Due warn(Decision& decision, const Budget& budget) {
  const auto mark = mark_of(budget);
  if (!mark || is_marked(head_of(decision), *mark)) return {};
  const bool asks = budget.scope != BudgetScope::day && !is_in_autopilot(decision.card());
  if (mark->mark == BudgetMark::nine_tenths && asks) {
    return ask(decision, Subject::spending,
               describe_spending(budget) + " Approve to spend the rest.");
  }
  return Elsewhere{{{head_of(decision).id, *mark}}};
}

/// How many runs, this one among them, may yet start side by side on that budget.
std::int64_t sharers(Decision& decision, BudgetScope scope) {
  const std::int64_t free_slots =
      std::int64_t{decision.workspace().settings->max_agents} - std::ssize(decision.live_runs());
  if (scope != BudgetScope::mission) return std::max<std::int64_t>(free_slots, 1);
  std::int64_t waiting = 0;
  for (const CardId id : head_of(decision).subcards) {
    const Card& subcard = *decision.card(id);
    const bool is_released =
        subcard.progress.waves.released || subcard.is_inspector() || subcard.is_attempt();
    waiting +=
        subcard.is_open() && is_released && !subcard.run && !subcard.progress.reported ? 1 : 0;
  }
  return std::max<std::int64_t>(std::min(waiting, free_slots), 1);
}

/// An agent that takes a cap is cut off there. However many share a day, each gets enough of it to
/// be of use, or else waits for the others to end.
std::int64_t least_share(const Budget& budget, const Account& account) {
  constexpr std::int64_t most_shares = 20;
  if (budget.scope != BudgetScope::day || account.kind != AccountKind::claude) return 1;
  const std::int64_t unspent = budget.limit.micros - budget.spent.micros;
  return std::max<std::int64_t>(std::min(budget.limit.micros / most_shares, unspent), 1);
}

}  // namespace

Budget family_budget(Decision& decision) {
  Budget budget{.limit = limit_of(decision, head_of(decision))};
  for (const CardId id : head_of(decision).family()) {
    const Card& member = *decision.card(id);
    budget.spent.micros += member.cost.micros;
    if (member.run) budget.reserved.micros += member.run->intent.cap_usd.value_or(Money{}).micros;
  }
  return budget;
}

Budget monthly_budget(Decision& decision, ProjectId project) {
  Budget budget{.scope = project == 0 ? BudgetScope::workspace : BudgetScope::project};
  if (project == 0) {
    if (const auto& settings = decision.workspace().settings)
      budget.limit = settings->monthly_budget;
  } else if (const auto& settings = decision.project(project)->settings) {
    budget.limit = settings->monthly_budget;
  }
  const Ledger& ledger = decision.ledger();
  const auto spent = ledger.spent.find(project);
  if (spent != ledger.spent.end() && month_of(decision.now()) <= ledger.month)
    budget.spent = spent->second;
  for (const auto& [id, run] : decision.live_runs()) {
    if (project == 0 || run.project == project) budget.reserved.micros += run.cap.micros;
  }
  return budget;
}

Budget daily_budget(Decision& decision) {
  Budget budget{.scope = BudgetScope::day};
  if (const auto& settings = decision.workspace().settings) budget.limit = settings->daily_budget;
  const Ledger& ledger = decision.ledger();
  if (std::chrono::floor<std::chrono::days>(decision.now()) <= ledger.day)
    budget.spent = ledger.spent_that_day;
  for (const auto& [id, run] : decision.live_runs()) budget.reserved.micros += run.cap.micros;
  return budget;
}

bool has_a_chosen_limit(Decision& decision) {
  return !chosen_budgets(decision).empty();
}

std::optional<Budget> tightest_budget(Decision& decision) {
  std::optional<Budget> tightest;
  for (Budget budget : budgets_of(decision)) {
    budget.reserved = {};  // Live runs give most of that back.
    if (!tightest || budget.left() < tightest->left()) tightest = budget;
  }
  return tightest;
}

Due check_budget(Decision& decision, const Account& account) {
  const std::vector<Budget> budgets = budgets_of(decision);
  if (const auto spent = first_spent(budgets))
    return ask(decision, Subject::budget,
               describe_spending(*spent) + " " + how_to_raise(decision, spent->scope));
  if (has_a_chosen_limit(decision) && names_no_cost(account) &&
      !is_marked(head_of(decision), {.mark = BudgetMark::unpriced})) {
    return ask(
        decision, Subject::unpriced,
        fmt::format("The account {} does not say what a run costs, so Grid cannot hold it to {}. "
                    "Give it `prices`, or approve to go on all the same.",
                    account.name, format_money(budgets.front().limit)));
  }
  for (const Budget& budget : budgets) {
    if (Due warning = warn(decision, budget); !is_nothing(warning)) return warning;
    if (budget.left() < least_share(budget, account))
      return Hold{"queued until live runs have shown what is left of the budget"};
  }
  return {};
}

void cap(Decision& decision, const Account& account, RunStarted& run) {
  for (const Budget& budget : budgets_of(decision)) {
    const Money share{
        std::max(budget.left() / sharers(decision, budget.scope), least_share(budget, account))};
    if (run.cap_usd && run.cap_usd->micros <= share.micros) continue;
    run.cap_usd = share;
    // By the time that it reaches its cap, another day may have begun.
    run.cap_is_share = budget.scope == BudgetScope::day ||
                       share.micros < budget.limit.micros - budget.spent.micros;
  }
}

bool budget_has_cleared(Decision& decision) {
  const Account* account = payer_for(decision, role_in(decision.card())).account;
  if (account == nullptr) return false;
  const Due now = check_budget(decision, *account);
  const auto* asking = std::get_if<Event>(&now);
  return asking == nullptr ||
         asking->get<CheckpointOpened>().subject != decision.card().checkpoint->subject;
}

Time budget_clears_at(Decision& decision) {
  const std::optional<Budget> spent = first_spent(budgets_of(decision));
  if (!spent || spent->scope != BudgetScope::day) return {};
  return std::chrono::floor<std::chrono::days>(decision.now()) + std::chrono::days{1};
}

void accept_spending(Decision& decision, Subject subject) {
  std::vector<BudgetWarned> marks;
  for (const Budget& budget : chosen_budgets(decision)) {
    const BudgetWarned unpriced{budget.scope, BudgetMark::unpriced, budget.spent, budget.limit};
    if (const auto mark = subject == Subject::unpriced ? unpriced : mark_of(budget))
      marks.push_back(*mark);
  }
  decision.on(head_of(decision).id, [&] {
    for (const BudgetWarned& mark : marks) {
      if (!is_marked(decision.card(), mark)) decision.emit(mark);
    }
  });
}

std::string how_to_raise_budget(Decision& decision) {
  const Card& head = head_of(decision);
  if (head.mission) return fmt::format("Raise it with `gridctl resume {} --budget USD`.", head.id);
  return head.config->shell.budget_limit ? "Retry with a higher GRID_BUDGET_LIMIT."
                                         : "Raise budget_limit with `gridctl budget set USD`.";
}

std::optional<Money> price_of(const Account& account, const std::string& model,
                              const Tokens& tokens) {
  const Price* price = nullptr;
  for (const Price& listed : account.prices) {
    if (listed.model == model || (listed.model.empty() && price == nullptr)) price = &listed;
  }
  if (price == nullptr || tokens == Tokens{}) return std::nullopt;
  const auto cost = [](std::uint64_t count, Money of_a_million) {
    return static_cast<double>(count) * static_cast<double>(of_a_million.micros) / 1e6;
  };
  const std::uint64_t cached = std::min(tokens.cached_input, tokens.input);
  return Money{static_cast<std::int64_t>(cost(tokens.input - cached, price->input) +
                                         cost(cached, price->cached_input.value_or(price->input)) +
                                         cost(tokens.output, price->output))};
}

}  // namespace grid::rules
