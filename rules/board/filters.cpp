#include "rules/board/filters.hpp"

#include <algorithm>

#include "rules/mission/queries.hpp"

namespace grid::rules {
namespace {

bool is_ready(const World& world, const Card& card) {
  const auto is_open = [&](CardId blocker) { return holds_others_up(*world.card(blocker)); };
  return card.stage == Stage::inbox && !card.is_idea && !card.is_definition() &&
         std::none_of(card.blocked_by.begin(), card.blocked_by.end(), is_open);
}

bool is_waiting(const World& world, const Card& card) {
  const auto waits = [&](CardId subcard) { return world.card(subcard)->checkpoint.has_value(); };
  return card.checkpoint || std::any_of(card.subcards.begin(), card.subcards.end(), waits);
}

}  // namespace

bool is_listed(const ListRequest& ask, const World& world, const Card& card) {
  if (card.is_deleted() || is_hidden(world, card, /*for_good=*/ask.all)) return false;
  if (ask.ideas ? !card.is_idea : card.is_idea && !ask.all) return false;
  if (ask.stage ? card.stage != *ask.stage : card.stage == Stage::closed && !ask.all) return false;
  return (!ask.ready || is_ready(world, card)) && (!ask.waiting || is_waiting(world, card));
}

bool lists_closed_cards(const ListRequest& ask) {
  return ask.stage ? ask.stage == Stage::closed : ask.all;
}

}  // namespace grid::rules
