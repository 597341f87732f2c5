// `gridctl budget ...`

#include "cli/render/budget.hpp"

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/syntax/policy.hpp"
#include "cli/syntax/values.hpp"
#include "events/money.hpp"

namespace grid::cli {
namespace {

using Render = std::string (*)(const BudgetView&, Style);

Result<Exit> print_budget(Context& context, BudgetRequest request, Render render) {
  request.of_workspace = context.arguments.is_on("workspace");
  const auto view = GRID_TRY(context.client.call<BudgetView>(request));
  return context.answer(view, render(view, context.console.style()));
}

Result<Exit> set_limit(Context& context, Money limit) {
  const Arguments& arguments = context.arguments;
  GRID_TRY(check_apart(arguments, "monthly", {"workspace"}));
  GRID_TRY(check_apart(arguments, "daily", {"monthly", "workspace"}));
  ConfigSetRequest request{.key = "budget_limit",
                           .value = fmt::format("{:.15g}", dollars_of(limit))};
  if (arguments.is_on("monthly")) request.key = "project_budget_limit";
  if (arguments.is_on("workspace")) request.key = "workspace_budget_limit";
  if (arguments.is_on("daily")) request.key = "daily_budget_limit";
  const auto list = GRID_TRY(context.client.call<SettingList>(request));
  const auto view = GRID_TRY(context.client.call<BudgetView>(BudgetRequest{}));
  const bool is_in_a_project = view.allowances.front().scope != BudgetScope::workspace;
  if (!is_in_a_project && !arguments.is_on("workspace") && !arguments.is_on("daily")) {
    context.console.warn("this folder is in no project yet, so " + request.key + " is set for all");
  }
  for (const SettingView& setting : list.settings) {
    if (setting.key != request.key || setting.value == request.value) continue;
    context.console.warn(fmt::format("it is stored, but the limit in force is {}, from {}",
                                     setting.value, setting.source));
  }
  return show_budget(context);
}

}  // namespace

Result<Exit> show_budget(Context& context) {
  return print_budget(context, {BudgetVerb::show}, render_limits);
}

Result<Exit> set_budget(Context& context) {
  return set_limit(context, GRID_TRY(parse_dollars(context.arguments.operand(0), "the limit")));
}

Result<Exit> lift_budget(Context& context) {
  return set_limit(context, Money{});
}

Result<Exit> estimate_cost(Context& context) {
  return print_budget(context,
                      {.verb = BudgetVerb::estimate, .goal = GRID_TRY(goal_of(context.arguments))},
                      render_estimates);
}

Result<Exit> report_spending(Context& context) {
  BudgetRequest request{BudgetVerb::report, context.arguments.operand(0)};
  request.since = GRID_TRY(moment_of(context.arguments, "since"));
  return print_budget(context, request, render_expenses);
}

Result<Exit> reset_budget(Context& context) {
  return print_budget(context, {BudgetVerb::reset}, render_limits);
}

}  // namespace grid::cli
