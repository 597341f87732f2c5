#include "rules/commands/firing.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/policy/notifications.hpp"
#include "rules/policy/schedule.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

// Runs cost money, so no definition may pile them up without end.
constexpr std::size_t most_queued = 10;
constexpr std::size_t most_open_runs = 20;

std::vector<CardId> open_runs(Decision& decision) {
  return cards_among(decision, decision.card().firings.runs, &Card::is_open);
}

Result<> file_run(Decision& decision, const Firing& firing, bool was_queued) {
  const Card& definition = decision.card();
  CardFiled filed{.project = definition.project,
                  .title = definition.title,
                  .type = definition.type,
                  .difficulty = definition.difficulty,
                  .options = definition.options,
                  .text = definition.text,
                  .difficulty_is_suggested = definition.difficulty_is_suggested,
                  .run_of = definition.id,
                  .depth = firing.depth,
                  .cause = firing.cause};
  const std::vector<Attachment> attachments = definition.attachments;
  decision.emit(CardFired{firing, decision.next_number(), open_runs(decision), was_queued});
  return decision.on(0, [&] {
    file_card(decision, std::move(filed));
    attach(decision, attachments);
    return start(decision, {}, "its definition fired");
  });
}

std::string why_blocked(Decision& decision) {
  if (const auto open = open_blockers(decision); !open.empty())
    return "it is blocked by " + name_cards(decision, open);
  const auto undone = undone_blockers(decision);
  if (undone.empty()) return {};
  return fmt::format("it waits for {}, which was not done; take that link away",
                     name_cards(decision, undone));
}

/// Empty if nothing stands in the way.
std::string why_skip(Decision& decision, const Firing& firing) {
  const Card& definition = decision.card();
  const Overlap overlap = definition.schedule.on_overlap;
  const std::vector<CardId> open = open_runs(decision);
  if (firing.depth > limits::firing_depth) {
    return fmt::format("a chain of triggers is at most {} cards deep", limits::firing_depth);
  }
  if (std::string why = why_blocked(decision); !why.empty()) return why;
  if (open.empty()) return {};
  if (overlap == Overlap::skip) return fmt::format("its run card {} is still open", open.back());
  if (overlap == Overlap::queue && definition.firings.queued.size() >= most_queued) {
    return fmt::format("{} firings are queued already", most_queued);
  }
  return open.size() < most_open_runs
             ? ""
             : fmt::format("{} of its run cards are still open", most_open_runs);
}

/// Returns the run card, if one was filed.
CardId fire(Decision& decision, const Firing& firing) {
  std::string why = why_skip(decision, firing);
  if (why.empty() && decision.card().schedule.on_overlap == Overlap::queue &&
      !open_runs(decision).empty()) {
    decision.emit(FiringQueued{firing});
    return 0;
  }
  if (why.empty()) {
    const CardId run = decision.next_number();
    const Result<> filed =
        decision.attempt([&] { return file_run(decision, firing, /*was_queued=*/false); });
    if (filed) return run;
    why = filed.error().message;
  }
  decision.emit(FiringSkipped{firing, {why}});
  return 0;
}

void fire_queued(Decision& decision) {
  const Card& definition = decision.card();
  if (definition.firings.queued.empty() || !open_runs(decision).empty()) return;
  if (!why_blocked(decision).empty()) return;
  const Firing firing = definition.firings.queued.front();
  // Should that fail, it stays queued for the next run card that closes.
  decision.attempt([&] { return file_run(decision, firing, /*was_queued=*/true); });
}

bool is_triggered(const Schedule& schedule, const Event& event) {
  const auto* moved = event.as<CardMoved>();
  switch (schedule.trigger) {
    case Trigger::created:
      return is_one_of<CardFiled, CardPromoted>(event);
    case Trigger::stage:
      return moved != nullptr && moved->to == schedule.trigger_stage;
    case Trigger::closed:
      return moved != nullptr && moved->to == Stage::closed;
    case Trigger::notif:
      return notification_of(event) == schedule.trigger_notif;
    case Trigger::none:
      break;
  }
  return false;
}

/// The current card, or the card that caused it.
CardId cause_of(Decision& decision, const Event& event) {
  const Card& head = head_of(decision);
  if (head.cause != 0) return head.cause;
  // A follow-up is work of its own once a person has started it.
  const bool only_follows = head.errand == Errand::refine || event.is<CardFiled>();
  if (head.follows == 0 || !only_follows) return head.id;
  return decision.on(head.follows, [&] { return cause_of(decision, event); });
}

/// An active card fires triggers itself, when its own work has come that far.
bool speaks_for_the_others(const Card& cause, const Card& other, const Event& event) {
  if (other.parent != 0) return !event.is<CheckpointOpened>();
  return cause.is_active() && !cause.checkpoint && !event.is<CheckpointOpened>();
}

void fire_triggers(Decision& decision, const Event& event) {
  const Card& card = decision.card();
  if (card.is_idea || card.is_definition()) return;
  // A mission that is put on the board has fired them when it was filed.
  if (card.mission && event.is<CardPromoted>()) return;
  // One that is opened again only to land has fired them when it was done.
  if (card.progress.was_done && event.is<CardMoved>()) return;
  const std::vector<CardId> definitions = decision.project(card.project)->triggers;
  if (definitions.empty()) return;
  const Card& cause = *decision.card(cause_of(decision, event));
  const bool is_the_cause = cause.id == card.id;
  if (!is_the_cause && speaks_for_the_others(cause, card, event)) return;

  // A masterplan that was fired answers for its subcards.
  const Card& head = head_of(decision);
  const Firing firing{.trigger = card.id, .depth = head.depth + 1, .cause = cause.id};
  const std::array sources{head.run_of, cause.run_of};
  for (const CardId id : definitions) {
    const Card& definition = *decision.card(id);
    if (contains(sources, id) || definition.is_deleted() ||
        !is_triggered(definition.schedule, event))
      continue;
    // Otherwise each definition would fire for each of the others' runs.
    if (!is_the_cause && contains(definition.firings.causes, firing.cause)) continue;
    decision.on(id, [&] { fire(decision, firing); });
  }
}

}  // namespace

void list_trigger(Decision& decision, bool listed) {
  const Card& card = decision.card();
  if (card.schedule.trigger == Trigger::none) return;
  decision.emit({StreamKind::project, card.project}, TriggerListed{card.id, listed});
}

Result<> set_schedule(Decision& decision, const ScheduleChanges& changes) {
  if (changes == ScheduleChanges{}) return {};
  const Card& card = decision.card();
  const Schedule schedule = GRID_TRY(change_schedule(card.schedule, changes));
  if (schedule == card.schedule) return {};
  if (card.stage != Stage::inbox || card.is_idea || card.run_of != 0) {
    return refused(
        "not_in_inbox",
        fmt::format("card {} cannot fire: only a card in inbox can, and no idea or run card",
                    card.id),
        "file a new card with that cadence or trigger");
  }
  GRID_TRY(decision.known_project(card.project));
  const bool had_a_trigger = card.schedule.trigger != Trigger::none;
  if (schedule.trigger == Trigger::none) list_trigger(decision, /*listed=*/false);
  decision.emit(ScheduleSet{schedule});
  if (!had_a_trigger) list_trigger(decision, /*listed=*/true);
  return {};
}

void clear_schedule(Decision& decision) {
  if (!decision.card().is_definition()) return;
  list_trigger(decision, /*listed=*/false);
  decision.emit(ScheduleSet{});
}

void trigger_definitions(Decision& decision, const Event& event) {
  if (!is_one_of<CardFiled, CardPromoted, CardMoved, CardDeleted, CheckpointOpened>(event)) return;
  if (const Card& card = decision.card(); card.run_of != 0 && !card.is_open()) {
    decision.on(card.run_of, [&] { fire_queued(decision); });
  }
  fire_triggers(decision, event);
}

Result<> handle(Decision& decision, const FireCard& /*action*/) {
  const Card& card = decision.card();
  if (!card.is_definition()) {
    return refused(
        "not_a_definition", fmt::format("card {} has no cadence or trigger", card.id),
        fmt::format("start it with `gridctl card move {} STAGE`, or give it a --cadence", card.id));
  }
  if (const CardId run = fire(decision, {.depth = 1})) decision.answer_with(run);
  return {};
}

Result<> handle(Decision& decision, const KeepSchedule& action) {
  const Card& card = decision.card();
  const auto& armed = card.firings.armed;
  const bool is_armed = armed && armed->zone == action.zone;
  // The slot is the guard: once the schedule has moved past it, it cannot fire again.
  if (card.schedule != action.schedule || action.slot != (is_armed ? armed->next : Time{}))
    return {};
  const Firing firing{.slot = action.slot, .depth = 1};
  if (is_armed && !action.is_outdated) {
    if (action.hindrance.empty()) {
      fire(decision, firing);
    } else {
      decision.emit(FiringSkipped{firing, {action.hindrance}});
    }
  }
  decision.emit(ScheduleArmed{action.next, action.zone});
  return {};
}

}  // namespace grid::rules
