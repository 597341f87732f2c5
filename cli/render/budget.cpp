#include "cli/render/budget.hpp"

#include <fmt/core.h>

#include "cli/render/table.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

Row row_of(const Allowance& allowance, const std::string& month) {
  const auto& limit = allowance.limit_usd;
  if (allowance.scope == BudgetScope::mission)
    return {{"Each mission", Tone::faint}, {limit ? "up to " + format_money(*limit) : "no limit"}};

  Cell spent{format_money(allowance.spent_usd) + " spent, no limit"};
  if (limit) {
    const std::int64_t percent = allowance.spent_usd.micros * 100 / limit->micros;
    spent.text = fmt::format("{} of {} spent ({}%)", format_money(allowance.spent_usd),
                             format_money(*limit), percent);
    spent.tone = spending_tone(allowance.spent_usd, *limit);
  }
  const Money reserved = allowance.reserved_usd;
  if (reserved.micros > 0)
    spent.text += "; live runs may spend " + format_money(reserved) + " more";
  if (allowance.scope == BudgetScope::day) return {{"Workspace, today", Tone::faint}, spent};
  return {{fmt::format("{}, {}", capitalised(name_of(allowance.scope)), month), Tone::faint},
          spent};
}

std::string expense_phrase(const Expense& expense) {
  return cost_phrase(expense.cost_usd, expense.unknown > 0);
}

std::string unknown_note(const Expense& total) {
  if (total.unknown == 0) return "";
  return fmt::format(
      "\nThe cost of {} is unknown; max_runs_per_day bounds such runs. Set accounts.NAME.prices to "
      "have it worked out from tokens.\n",
      counted(total.unknown, "run"));
}

Row row_of(const Expense& expense) {
  const Tokens& tokens = expense.tokens;
  const std::string number = expense.card == 0 ? "" : fmt::format("#{} ", expense.card);
  return {
      {number + expense.name},
      {expense_phrase(expense)},
      {counted(expense.runs, "run"), Tone::faint},
      {tokens == Tokens{} ? "" : fmt::format("{} tokens in, {} out", tokens.input, tokens.output),
       Tone::faint}};
}

std::string section(std::string_view heading, const std::vector<Expense>& expenses, Style style) {
  std::vector<Row> rows;
  for (const Expense& expense : expenses) rows.push_back(row_of(expense));
  return "\n" + style.paint(Tone::strong, heading) + "\n" +
         indented(render_table(rows, style), "  ");
}

Row row_of(const Estimate& estimate) {
  const Cell route{std::string(name_of(estimate.route)), Tone::accent};
  if (estimate.missions == 0) return {route, {"unknown: no such mission has been done yet"}};
  const std::string cost =
      estimate.usual_usd
          ? fmt::format("usually {} ({} to {})", cost_phrase(estimate.usual_usd),
                        cost_phrase(estimate.low_usd), cost_phrase(estimate.high_usd))
          : "cost unknown";
  const auto took = std::chrono::ceil<std::chrono::seconds>(estimate.took);
  return {route,
          {fmt::format("{}, in about {}, going by {}", cost, format_duration(took),
                       counted(estimate.missions, "mission"))}};
}

}  // namespace

std::string render_limits(const BudgetView& view, Style style) {
  std::vector<Row> rows;
  for (const Allowance& allowance : view.allowances) rows.push_back(row_of(allowance, view.month));
  return render_table(rows, style) + unknown_note(view.total);
}

std::string render_expenses(const BudgetView& view, Style style) {
  const std::string period = view.since == Time{} ? "so far" : "since " + local_time(view.since);
  if (view.total.runs == 0)
    return fmt::format("No run has ended {}, so there is nothing to report.\n", period);
  std::string text = fmt::format("Cost of {} {}: {}\n", counted(view.total.runs, "run"), period,
                                 expense_phrase(view.total));
  text += view.saved_usd ? "Saved by routing: " + format_money(*view.saved_usd) + "\n"
                         : "Saved by routing: unknown without tokens and the account's prices\n";
  return text + section("By card", view.by_card, style) + section("By role", view.by_role, style) +
         section("By model", view.by_model, style) + section("By account", view.by_account, style) +
         unknown_note(view.total);
}

std::string render_estimates(const BudgetView& view, Style style) {
  std::vector<Row> rows;
  for (const Estimate& estimate : view.estimates) rows.push_back(row_of(estimate));
  return render_table(rows, style);
}

}  // namespace grid::cli
