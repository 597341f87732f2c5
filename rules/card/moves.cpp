// A person moves, rejects or stops a card.

#include <fmt/core.h>

#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/gates.hpp"
#include "rules/card/types.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Result<> require_sections(const Card& card, Role role, Stage to) {
  const std::string missing = missing_sections(card, role, card.text.outline);
  if (missing.empty()) return {};
  return refused("sections_missing",
                 fmt::format("card {} cannot enter {} without {}", card.id, name_of(to), missing),
                 fmt::format("let the {} write that, or add it with `gridctl card edit {} "
                             "--body-file FILE`",
                             name_of(role), card.id));
}

/// A person's move across a gate is the approval.
Result<> cross_gates(Turn& turn, const MoveCard& action) {
  const Stage from = turn.card().stage;
  const CardId id = turn.card().id;
  const auto leaves = [&](Stage stage) { return from <= stage && stage < action.to; };
  if (leaves(Stage::prepare) && turn.card().walks(Stage::prepare)) {
    GRID_TRY(require_sections(turn.card(), Role::planner, action.to));
    turn.emit(PlanApproved{turn.card().text.file, {"moved on by a person"}});
  }
  if (leaves(Stage::doing)) GRID_TRY(require_sections(turn.card(), Role::executor, action.to));
  if (leaves(Stage::review)) {
    const Card& card = turn.card();
    if (!card.progress.checked || card.is_busy() || action.tip != card.tree->tip) {
      return refused("not_checked", fmt::format("the work on card {} has not been checked", id),
                     fmt::format("wait for that with `gridctl wait {}`", id));
    }
    turn.emit(approval_by_person(card));
  }
  if (leaves(Stage::deliver)) {
    return refused("not_delivered", fmt::format("card {} has not been delivered", id),
                   "it enters verify by itself once it is");
  }
  return {};
}

Result<> check_move(const Card& card, Stage to) {
  const std::vector<Stage> stages =
      card.is_on_its_way() ? card.fixed.stages : GRID_TRY(find_type(card.type)).stages;
  if (!contains(stages, to)) {
    std::vector<std::string> names;
    for (const Stage stage : stages) names.emplace_back(name_of(stage));
    return refused("stage_skipped", fmt::format("card {} does not walk {}", card.id, name_of(to)),
                   "its stages are " + join(names, ", "));
  }
  if (card.stage == Stage::closed && to > Stage::doing) {
    return refused("work_is_gone",
                   fmt::format("card {} has no work left to {}", card.id, name_of(to)),
                   "reopen it in inbox, prepare or doing");
  }
  return refuse_while_delivering(card);
}

/// Without this the engine would find the stage's work done, and move the card on again at once.
void hold_after_going_back(Turn& turn, const Note& why) {
  const Card& card = turn.card();
  if (card.stage == Stage::prepare || card.stage == Stage::doing) {
    turn.emit(BoundsRenewed{});
    send_back(turn,
              {.role = role_in(turn.card().stage), .kind = FeedbackKind::changes, .message = why});
  } else if (card.stage == Stage::review && card.tree && card.progress.verification) {
    turn.emit(ask_for_review(card, "A person moved it back here."));
  }
}

}  // namespace

Result<> handle(Turn& turn, const MoveCard& action) {
  const Stage from = turn.card().stage;
  if (from == action.to) return {};
  GRID_TRY(check_move(turn.card(), action.to));
  const bool rests = action.to == Stage::inbox || action.to == Stage::closed;
  if (!turn.card().is_on_its_way() && !rests) GRID_TRY(configure(turn, action.shell));

  const bool is_forward = from < action.to && action.to != Stage::closed;
  if (is_forward) GRID_TRY(cross_gates(turn, action));
  settle(turn, is_forward ? Settlement::approved : Settlement::superseded);
  interrupt(turn);

  CardMoved moved{
      .from = from, .to = action.to, .reason = action.why.value_or(Note{"moved by a person"})};
  if (action.to == Stage::closed) {
    const auto& delivered = turn.card().progress.delivered;
    moved.resolution = delivered ? Resolution::done : Resolution::dropped;
    moved.keep_branch = delivered && delivered->delivery == Delivery::branch;
  }
  turn.emit(std::move(moved));
  if (action.to < from) {
    hold_after_going_back(turn, action.why.value_or(Note{"A person moved the card back."}));
  }
  return {};
}

Result<> handle(Turn& turn, const Reject& action) {
  const Card& card = turn.card();
  const Stage from = card.stage;
  if (from == Stage::closed) {
    return refused("closed", fmt::format("card {} is closed already", card.id));
  }
  GRID_TRY(refuse_while_delivering(card));
  if (const auto& landed = card.progress.landed) {
    return refused(
        "delivered", fmt::format("the work of card {} is on {} already", card.id, landed->target),
        fmt::format("undo it with git, then close the card: `gridctl card move {} closed`",
                    card.id));
  }
  settle(turn, Settlement::rejected);
  interrupt(turn);
  turn.emit(CardMoved{.from = from,
                      .to = Stage::closed,
                      .reason = action.why.value_or(Note{"rejected by a person"}),
                      .resolution = Resolution::rejected,
                      .keep_branch = action.keep_branch});
  return {};
}

Result<> handle(Turn& turn, const Stop& /*action*/) {
  const Card& card = turn.card();
  if (card.stage == Stage::inbox) {
    return refused("not_started", fmt::format("card {} has not started", card.id));
  }
  const bool is_at_rest = card.checkpoint && card.checkpoint->subject != Subject::silence;
  if (card.stage == Stage::closed || is_at_rest) return {};
  settle(turn, Settlement::superseded);
  interrupt(turn);
  halt(turn, CheckpointKind::stopped, {"Stopped by a person. The work so far is kept."});
  return {};
}

}  // namespace grid::rules
