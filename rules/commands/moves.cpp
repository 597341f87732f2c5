// One rule for every move that is asked for, from any client, and rejecting.

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/types.hpp"
#include "rules/policy/unwanted.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/family.hpp"
#include "rules/stages/stopping.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/findings.hpp"
#include "rules/transitions/half_landed.hpp"
#include "rules/transitions/rounds.hpp"

namespace grid::rules {
namespace {

Result<> require_sections(const Card& card, Role role, Stage to) {
  const std::string missing = missing_sections(card, role, card.text.outline);
  if (missing.empty()) return {};
  const std::string by_hand =
      role == Role::executor && card.tree
          ? fmt::format("if the work is yours: `gridctl recheck {}`", card.id)
          : fmt::format("or add it to the file that `gridctl card show {}` names", card.id);
  return refused("sections_missing",
                 fmt::format("card {} cannot enter {} without {}", card.id, name_of(to), missing),
                 fmt::format("let the {} write that; {}", name_of(role), by_hand));
}

Result<> require_a_person(Decision& decision, std::string_view what) {
  if (decision.author().kind == AuthorKind::person) return {};
  return refused("needs_a_person", fmt::format("an edit to the file cannot approve {}", what),
                 fmt::format("use `gridctl approve {0}` or `gridctl card move {0} STAGE`",
                             decision.card().id));
}

Result<> cross_plan_gate(Decision& decision, Stage to) {
  const Card& card = decision.card();
  if (card.progress.approved_plan || card.parent != 0) return {};
  const std::string waiver = plan_waiver(decision.workspace(), card);
  if (waiver.empty()) GRID_TRY(require_a_person(decision, "the plan"));
  GRID_TRY(require_sections(card, Role::planner, to));
  decision.emit(PlanApproved{card.text.file, {waiver.empty() ? "moved on by a person" : waiver}});
  return {};
}

Result<> cross_review_gate(Decision& decision, const std::string& tip) {
  const Card& card = decision.card();
  GRID_TRY(require_a_person(decision, "the work"));
  if (!card.progress.checked || card.is_busy() || !card.tree || tip != card.tree->tip) {
    return refused("not_checked", fmt::format("the work on card {} has not been checked", card.id),
                   fmt::format("wait for that with `gridctl wait {}`", card.id));
  }
  GRID_TRY(require_fit_to_leave(card));
  GRID_TRY(decide_findings(decision, {}));
  GRID_TRY(refuse_while_fixes_are_due(decision.card()));
  decision.emit(approval_by_person(decision.card()));
  return {};
}

/// A person's move across a gate is the approval.
Result<> cross_gates(Decision& decision, const MoveCard& action) {
  const CardId id = decision.card().id;
  const auto leaves = [&](Stage stage) {
    const Card& card = decision.card();
    return card.rank(card.stage) <= card.rank(stage) && card.rank(stage) < card.rank(action.to);
  };
  if (leaves(Stage::prepare) && decision.card().has_stage(Stage::prepare))
    GRID_TRY(cross_plan_gate(decision, action.to));
  if (leaves(Stage::doing)) GRID_TRY(require_sections(decision.card(), Role::executor, action.to));
  if (leaves(Stage::review)) GRID_TRY(cross_review_gate(decision, action.tip));
  for (const Stage stage : {Stage::deliver, Stage::verify}) {
    if (!leaves(stage) || !decision.card().has_stage(stage)) continue;
    return refused(stage == Stage::deliver ? "not_delivered" : "not_verified",
                   fmt::format("card {} has not been through {}", id, name_of(stage)),
                   fmt::format("it enters {} by itself once it has", name_of(action.to)));
  }
  return {};
}

/// Whether closing it now would say that its work is done.
bool has_its_result(const Card& card) {
  const bool is_researched = card.config->manner == Manner::research && card.progress.reported;
  return card.progress.delivered || is_researched || card.when_done;
}

/// Closing, reopening and going back can get round a gate too.
Result<> cross_gates_sideways(Decision& decision, Stage to) {
  const Card& card = decision.card();
  if (card.stage == Stage::closed && to == Stage::doing && card.has_stage(Stage::prepare)) {
    return cross_plan_gate(decision, to);
  }
  if (to == Stage::deliver) return require_a_person(decision, "a second delivery");
  if (to == Stage::closed && has_its_result(card)) return require_a_person(decision, "the work");
  return {};
}

Result<> check_move(Decision& decision, Stage to) {
  const Card& card = decision.card();
  const std::vector<Stage> stages = type_of(decision.workspace(), card).stages;
  const bool may_close_unstarted = to == Stage::closed && !card.is_definition();
  if (card.stage == Stage::inbox && !may_close_unstarted) GRID_TRY(refuse_to_start(card));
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
  if (card.stage == Stage::closed && to != Stage::inbox) GRID_TRY(refuse_to_start(card));
  GRID_TRY(refuse_while_delivering(card));
  return check_family_move(decision, to);
}

/// Without this the engine would find the stage's work done, and move the card on again at once.
void hold_after_going_back(Decision& decision, const Note& why) {
  const Card& card = decision.card();
  if (card.stage == Stage::prepare || card.stage == Stage::doing) {
    decision.emit(BoundsRenewed{});
    const Role role = awaits_excuses(decision.card()) ? Role::executor : role_in(decision.card());
    send_back(decision, {.role = role, .kind = FeedbackKind::changes, .message = why});
  } else if (card.stage == Stage::review && card.tree && card.progress.verification) {
    decision.emit(ask_for_review(card, "A person moved it back here."));
  }
}

CardMoved move_by_hand(const Card& card, Stage to, Note reason) {
  if (to == Stage::closed && has_its_result(card)) return closing_as_done(card, std::move(reason));
  CardMoved moved{.to = to, .reason = std::move(reason)};
  if (to == Stage::closed) moved.resolution = Resolution::dropped;
  // What has been delivered on the base itself is taken back only by a revert.
  moved.keep_branch = card.awaits_cleanup() ? card.cleanup == Cleanup::keep_branch
                                            : card.works_on_base() && card.progress.landed;
  moved.keep_branch |= card.progress.was_done;  // Giving a landing up loses no finished work.
  return moved;
}

/// Grid closes nothing on a forge, where people may have written, and undoes nothing unasked.
void warn_of_what_is_out(Decision& decision) {
  if (std::string landed = describe_half_landed(decision); !landed.empty())
    decision.emit(WarningRaised{{std::move(landed)}});
  if (!decision.card().progress.awaits_forge && !is_in_a_round(decision.card())) return;
  decision.emit(
      WarningRaised{{fmt::format("{} stays open. Close it there if it is not to be merged.",
                                 decision.card().pull_request->url)}});
}

}  // namespace

Result<> handle(Decision& decision, const MoveCard& action) {
  const Stage from = decision.card().stage;
  if (from == action.to) return {};
  GRID_TRY(check_move(decision, action.to));
  const bool rests = is_inactive(action.to);
  if (!decision.card().is_active() && !rests) {
    GRID_TRY(configure(decision, action.shell));
    if (!decision.card().has_stage(action.to))
      return refused("stage_skipped", "the project's deliver_at is never");
  }

  const bool is_back = decision.card().rank(action.to) < decision.card().rank(from);
  const bool is_forward = !is_back && !rests;
  if (is_forward && !action.queues) GRID_TRY(refuse_while_blocked(decision));
  if (is_forward) GRID_TRY(cross_gates(decision, action));
  if (!is_forward) GRID_TRY(cross_gates_sideways(decision, action.to));
  if (rests) warn_of_what_is_out(decision);
  if (is_back && action.to <= Stage::doing && !rests) begin_round_by_hand(decision);

  const Note reason = action.why.value_or(Note{"moved by a person"});
  move_card(decision, move_by_hand(decision.card(), action.to, reason),
            is_forward ? Settlement::approved : Settlement::superseded);
  if (is_back)
    hold_after_going_back(decision, action.why.value_or(Note{"A person moved the card back."}));
  return from == Stage::inbox ? check_attempts(decision) : Result<>{};
}

Result<> handle(Decision& decision, const Reject& action) {
  const Card& card = decision.card();
  if (card.stage == Stage::closed) {
    return refused("closed", fmt::format("card {} is closed already", card.id));
  }
  GRID_TRY(check_move(decision, Stage::closed));
  if (const auto& landed = card.progress.landed) {
    return refused("delivered",
                   fmt::format("the work of card {} is on {} already", card.id, landed->target),
                   fmt::format("undo it with `gridctl revert {}`", card.id));
  }
  warn_of_what_is_out(decision);
  move_card(decision,
            {.to = Stage::closed,
             .reason = action.why.value_or(Note{"rejected by a person"}),
             .resolution = Resolution::rejected,
             .keep_branch = action.keep_branch || card.progress.was_done},
            Settlement::rejected);
  return {};
}

Result<> handle(Decision& decision, const Stop& action) {
  if (decision.card().stage == Stage::inbox) {
    const CardId id = decision.card().id;
    return refused(
        "not_started", fmt::format("card {} has not started", id),
        fmt::format("there is nothing to stop; see where it stands with `gridctl why {}`", id));
  }
  const std::vector<CardId> subcards = open_dependants(decision);
  stop(decision, action.grace);
  for (const CardId subcard : subcards) {
    // The others wait for their masterplan anyway, unless that was inactive already.
    const Card& card = *decision.card(subcard);
    const bool would_go_on = card.progress.waves.released && !is_stopped(decision.card());
    if (card.is_busy() || would_go_on) decision.on(subcard, [&] { stop(decision, action.grace); });
  }
  return {};
}

}  // namespace grid::rules
