// Cards that are off the board: ideas, and what has been deleted.

#include <fmt/core.h>

#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/card/types.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Result<> require_idea(const Card& card) {
  if (card.is_idea) return {};
  return refused("not_an_idea", fmt::format("card {} is on the board already", card.id),
                 "see the ideas with `gridctl card list --ideas`");
}

Result<> require_at_rest(const Card& card) {
  if (!card.is_on_its_way() && !card.is_busy()) return {};
  if (card.is_on_its_way()) {
    return refused("not_in_inbox",
                   fmt::format("its subcard {} is in {}", card.id, name_of(card.stage)),
                   fmt::format("move that back first: `gridctl card move {} inbox`", card.id));
  }
  return still_being_put_away(card);
}

}  // namespace

Result<> handle(Turn& turn, const PromoteCard& /*action*/) {
  const Card& card = turn.card();
  const Kanban kanban = card.mission ? card.mission->policy.kanban : Kanban::automatic;
  if (kanban == Kanban::off) {
    return refused("kanban_off", fmt::format("card {} was started with --kanban off", card.id),
                   fmt::format("change that with `gridctl resume {} --kanban auto`", card.id));
  }
  if (kanban != Kanban::manual || card.was_promoted) GRID_TRY(require_idea(card));
  turn.emit(CardPromoted{});
  return {};
}

Result<> handle(Turn& turn, const RefineCard& action) {
  GRID_TRY(require_idea(turn.card()));
  turn.emit(CardPromoted{});
  GRID_TRY(apply_changes(turn, {.type = "master"}));
  if (!contains(GRID_TRY(find_type(turn.workspace(), "master")).stages, Stage::prepare)) {
    return refused("stage_skipped",
                   "the settings have masterplans skip prepare, so no planner would run",
                   "add it to card_types.master.stages");
  }
  return start(turn, action.shell, "an idea to refine");
}

Result<> handle(Turn& turn, const DeleteCard& /*action*/) {
  const Card& card = turn.card();
  if (card.stage != Stage::inbox) {
    return refused("not_in_inbox",
                   fmt::format("card {} is in {}, and only a card in inbox can be deleted", card.id,
                               name_of(card.stage)),
                   fmt::format("move it back first: `gridctl card move {} inbox`", card.id));
  }
  GRID_TRY(require_at_rest(card));
  const std::vector<CardId> subcards = card.subcards;
  turn.emit(CardDeleted{});
  for (const CardId id : subcards) {
    if (turn.neighbour(id)->is_deleted()) continue;
    GRID_TRY(require_at_rest(*turn.neighbour(id)));
    turn.on(id, [&] { turn.emit(CardDeleted{.with_masterplan = true}); });
  }
  return {};
}

Result<> handle(Turn& turn, const RestoreCard& /*action*/) {
  const Card& card = turn.card();
  if (!card.is_deleted()) {
    return refused("not_deleted", fmt::format("card {} has not been deleted", card.id));
  }
  if (card.parent != 0) GRID_TRY(check_family_move(turn, Stage::doing));
  const std::vector<CardId> subcards = card.subcards;
  turn.emit(CardRestored{});
  for (const CardId id : subcards) {
    const auto& deletion = turn.neighbour(id)->deletion;
    if (deletion && deletion->with_masterplan) turn.on(id, [&] { turn.emit(CardRestored{}); });
  }
  return {};
}

}  // namespace grid::rules
