// Raising the limit that holds a card up, wherever that limit comes from.

#include <fmt/core.h>
#include <algorithm>

#include "events/money.hpp"
#include "events/support/text.hpp"
#include "rules/policy/guards.hpp"
#include "rules/stages/budget.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// No other card's limit changes.
Result<Outcome> raise_own_limit(RequestContext& context, const rules::Card& card, Money limit) {
  const rules::Card& head = *context.world.card(card.head());
  if (!head.mission) return context.change(card.id, {Retry{.shell = {.budget_limit = limit}}});
  GRID_TRY(context.submit(head.project, head.id, {ResumeMission{.flags = {.budget = limit}}}));
  return context.view(card.id);
}

std::string setting_for(BudgetScope scope) {
  if (scope == BudgetScope::day) return "daily_budget_limit";
  return scope == BudgetScope::project ? "project_budget_limit" : "workspace_budget_limit";
}

Result<Outcome> raise_setting(RequestContext& context, const rules::Card& card, BudgetScope scope,
                              Money limit) {
  GRID_TRY(context.workspace.settings.set(context.place_of(card.project), setting_for(scope),
                                          fmt::format("{:.15g}", dollars_of(limit))));
  GRID_TRY(context.read_workspace_settings());
  GRID_TRY(context.read_project_settings(card.project));
  return context.view(card.id);
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const RaiseLimitRequest& ask) {
  const CardId id = GRID_TRY(context.card_to_answer(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(id)->project));
  const rules::Card& card = *context.world.card(id);
  if (context.request.checkpoint != 0)
    GRID_TRY(rules::require_checkpoint(card, context.request.checkpoint));
  rules::Decision decision(context.world, id, now());
  const auto budget = rules::tightest_budget(decision);
  if (!card.checkpoint || card.checkpoint->kind != CheckpointKind::budget || !budget) {
    return refused("no_limit", fmt::format("no spending limit holds card {} up", id),
                   "look at it again");
  }
  const Money least{std::max(budget->limit.micros, budget->spent.micros)};
  if (ask.limit_usd.micros <= least.micros) {
    return bad_input("limit_too_low", "the card could not go on with that limit",
                     "give more than " + format_money(least));
  }
  return budget->scope == BudgetScope::mission
             ? raise_own_limit(context, card, ask.limit_usd)
             : raise_setting(context, card, budget->scope, ask.limit_usd);
}

}  // namespace grid::server
