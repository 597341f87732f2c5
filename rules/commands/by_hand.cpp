// A person has work go on with no agent: it lands from its branch, or is checked as they left it.

#include <fmt/core.h>

#include "rules/commands/handlers.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/takeover.hpp"
#include "rules/stages/advance.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/family.hpp"
#include "rules/stages/project_branches.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"

namespace grid::rules {
namespace {

Failure nothing_to_land(const Card& card) {
  const auto because = [&](std::string_view why, std::string_view verb, CardId other) {
    return refused("nothing_to_land", fmt::format("card {} {}", card.id, why),
                   fmt::format("try `gridctl {} {}`", verb, other));
  };
  if (!card.delivers_itself()) return because("lands with its masterplan", "land", card.parent);
  if (card.stage != Stage::closed) return because("is not done yet", "status", card.id);
  if (card.progress.landed) {
    return refused(
        "nothing_to_land", fmt::format("card {} has landed already", card.id),
        fmt::format("if the remote lacks it, push {} yourself", card.progress.landed->target));
  }
  if (card.resolution != Resolution::done) return because("closed undone", "why", card.id);
  return because("has no branch with work on it", "card show", card.id);
}

/// It has been through every other stage that it owed, whatever its type has become since.
CardConfigured delivering_last(CardConfigured config, Settings settings) {
  config.settings = std::move(settings);
  std::erase(config.stages, Stage::deliver);
  config.stages.insert(config.stages.end() - 1, Stage::deliver);
  return config;
}

Result<> reopen_to_land(Decision& decision, const Land& action) {
  const Card& card = decision.card();
  if (card.tree || card.is_busy() || awaits_an_operation(decision, card))
    return cleanup_pending(card);
  const CardConfigured walked = *card.config;
  CardOptions options = card.options;
  options.delivery = action.pushes ? Delivery::merge_push : Delivery::merge;
  options.workspace_mode = WorkspaceMode::worktree;
  options.base_ref = card.settings().base_ref;  // What it was checked against.
  decision.emit(CardOptionsSet{options});
  GRID_TRY(configure(decision, action.shell));
  decision.emit(delivering_last(walked, decision.card().settings()));
  move_card(decision, {.to = Stage::deliver, .reason = {"its work is to be merged"}});
  decision.emit(LandingRequested{});
  decision.emit(BoundsRenewed{});
  return {};
}

}  // namespace

Result<> handle(Decision& decision, const Land& action) {
  const std::vector<CardId> cards = cards_among(decision, in_order_of_landing(decision), may_land);
  if (cards.empty() || decision.card().is_open()) return nothing_to_land(decision.card());
  for (const CardId id : cards)
    GRID_TRY(decision.on(id, [&] { return reopen_to_land(decision, action); }));
  return {};
}

Result<> handle(Decision& decision, const ChooseAttempt& action) {
  const Card& card = decision.card();
  const Progress& progress = card.progress;
  if (!contains(passed_attempts(decision, card), action.attempt)) {
    return refused("not_passed", fmt::format("card {} is no attempt that has held", action.attempt),
                   fmt::format("see the attempts with `gridctl card show {}`", card.id));
  }
  if (!card.is_active() || progress.landed || progress.delivered || has_open_pull_request(card)) {
    return refused(
        "delivered", fmt::format("the work of card {} has left or been closed", card.id),
        fmt::format("to go on from that attempt, run `gridctl fork {}`", action.attempt));
  }
  GRID_TRY(refuse_while_delivering(card));
  if (progress.contest.chosen && progress.contest.chosen->attempt == action.attempt) return {};
  settle(decision, Settlement::superseded);
  interrupt(decision);
  if (decision.card().stage != Stage::doing)
    move_card(decision, {.to = Stage::doing, .reason = {"another attempt is chosen"}});
  decision.emit(BoundsRenewed{});
  choose_attempt(decision, action.attempt, {"a person prefers it"});
  close_stray_attempts(decision);
  return {};
}

Result<> handle(Decision& decision, const Recheck& action) {
  GRID_TRY(require_work_to_recheck(decision.card()));
  GRID_TRY(check_family_move(decision, Stage::review));
  settle(decision, Settlement::superseded);
  if (decision.card().stage != Stage::doing)
    move_card(decision, {.to = Stage::doing, .reason = {"it is to be checked again"}});
  decision.emit(BoundsRenewed{});
  GRID_TRY(configure(decision, action.shell));
  decision.emit(RecheckRequested{});
  return {};
}

}  // namespace grid::rules
