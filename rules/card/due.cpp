#include "rules/card/due.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "rules/card/acts.hpp"
#include "rules/card/gates.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Event go_on(const Card& card, std::string reason) {
  const auto& stages = card.fixed.stages;
  const Stage to = *std::upper_bound(stages.begin(), stages.end(), card.stage);
  CardMoved moved{.from = card.stage, .to = to, .reason = {std::move(reason)}};
  if (to == Stage::closed) {
    moved.resolution = Resolution::done;
    moved.keep_branch = card.progress.delivered->delivery == Delivery::branch;
  }
  return moved;
}

Event check(const Card& card) {
  return next_step(card, card.tree ? StepKind::check : StepKind::ready);
}

Event show_task(const Card& card, const TaskStop& stop) {
  const std::string text = fmt::format("Task {} stops for you. The agent reports:", stop.task);
  return numbered(card, {.kind = stop.kind,
                         .subject = Subject::task,
                         .message = {text, card.progress.last_report},
                         .task = stop.task});
}

Due in_prepare(Turn& turn, const Card& card) {
  if (card.progress.plan_approved) return go_on(card, "the plan is approved");
  if (!card.progress.planned) return admit(turn, Role::planner);
  return plan_gate(card);
}

Due in_review(const Card& card) {
  if (card.progress.approval) return go_on(card, "the work is approved");
  if (!card.progress.checked) return check(card);
  return review_gate(card);
}

Due in_doing(Turn& turn, const Card& card) {
  if (card.progress.approval) return go_on(card, "the work is approved");
  if (!card.progress.reported) return admit(turn, Role::executor);
  if (const TaskStop* stop = card.progress.next_stop()) return show_task(card, *stop);
  if (card.progress.checked && card.walks(Stage::review)) return go_on(card, "the checks hold");
  return in_review(card);  // A type without Review meets the same test here.
}

Event back_to_the_gate(const Card& card, std::string reason) {
  return CardMoved{.from = card.stage,
                   .to = card.walks(Stage::review) ? Stage::review : Stage::doing,
                   .reason = {std::move(reason)}};
}

Due in_deliver(const Card& card) {
  const Progress& progress = card.progress;
  if (progress.delivered) return go_on(card, "the work is delivered");
  if (!progress.approval) return back_to_the_gate(card, "a new commit has voided the approval");
  if (card.settings().require_human_approval && !progress.approval->by_person) {
    return back_to_the_gate(card, "the project now has a person approve all work");
  }
  StepStarted step = next_step(card, StepKind::deliver);
  step.commit = progress.approval->commit;
  step.accepts_red = progress.verification->tests == TestResult::failed ||
                     progress.verification->tests == TestResult::failed_on_base_too;
  return step;
}

Due in_verify(Turn& turn, const Card& card) {
  const Progress& progress = card.progress;
  if (progress.verdict == Verdict::pass) return go_on(card, "the work is verified");
  if (progress.checked) return admit(turn, Role::verifier);
  StepStarted step = next_step(card, StepKind::check);
  step.commit = progress.delivered->landed;
  step.base = progress.delivered->base;
  return step;
}

/// Work that was dropped must be gone before the card starts anew, or it would land after all.
Due put_tree_away(const Card& card) {
  if (!card.cleanup_problem) return next_step(card, StepKind::clean_up);
  if (!card.is_on_its_way()) return {};
  const Note why{"The worktree of the card's earlier work could not be removed:",
                 card.cleanup_problem->quote};
  return numbered(card, {.kind = CheckpointKind::failure, .message = why});
}

}  // namespace

StepStarted next_step(const Card& card, StepKind kind) {
  return {.step = card.steps + 1,
          .kind = kind,
          .merge_base = kind == StepKind::ready && card.progress.merge_base_first,
          .keep_branch = kind == StepKind::clean_up && card.keep_branch};
}

Due due(Turn& turn) {
  const Card& card = turn.card();
  if (card.is_busy() || card.checkpoint) return {};
  if (card.tree && card.tree_is_spent) return put_tree_away(card);
  switch (card.stage) {
    case Stage::prepare:
      return in_prepare(turn, card);
    case Stage::doing:
      return in_doing(turn, card);
    case Stage::review:
      return in_review(card);
    case Stage::deliver:
      return in_deliver(card);
    case Stage::verify:
      return in_verify(turn, card);
    case Stage::inbox:
    case Stage::closed:
      break;
  }
  return {};
}

void advance(Turn& turn) {
  turn.hand_to_engine();
  for (Due next = due(turn); std::holds_alternative<Event>(next); next = due(turn)) {
    turn.emit(std::get<Event>(std::move(next)));
  }
}

Result<> handle(Turn& turn, const Proceed& /*action*/) {
  advance(turn);
  return {};
}

}  // namespace grid::rules
