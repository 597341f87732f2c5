#include "rules/card/stopping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/text.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

CheckpointOpened stopped_by_a_person(const Card& card) {
  const bool is_deploying = card.is_in(StepKind::deploy);
  return {
      .kind = CheckpointKind::stopped,
      .subject = is_deploying ? Subject::deployment : Subject::obstacle,
      .message = {is_deploying ? "Stopped by a person, during the deployment. See how far it got."
                               : "Stopped by a person. The work so far is kept."}};
}

void stop(Turn& turn, Duration grace) {
  const Card& card = turn.card();
  const bool waits_already = card.checkpoint && card.checkpoint->subject != Subject::silence;
  if (!card.is_on_its_way() || waits_already) return;
  // Only a run is watched by the clock. A deployment has a deadline of its own.
  const bool may_finish = grace > Duration{} && (card.run || card.is_in(StepKind::deploy));
  if (!may_finish) return stop_at(turn, stopped_by_a_person(card));
  if (card.stop_at == Time{}) turn.emit(StopScheduled{turn.now() + grace});
}

/// The time in which its account was at its usage limit does not count.
Time end_of_runtime(Turn& turn, const Card& head, Time since) {
  Time end = since + head.settings().max_runtime;
  for (const Pause& pause : turn.workspace().pauses) {
    if (pause.account != head.settings().account || pause.from >= end) continue;
    end += std::max(pause.until - std::max(pause.from, since), Duration{});
  }
  return end;
}

/// A mission's hours count from its start, or from when a person last let any card of it go on.
Time end_of_runtime(Turn& turn) {
  const Card& head = head_of(turn);
  if (!head.mission && head.errand != Errand::refine) return {};
  if (head.settings().max_runtime == Duration{}) return {};
  Time since = head.progress.clock;
  if (const Time end = end_of_runtime(turn, head, since); end > turn.now()) return end;
  for (const CardId id : head.subcards) since = std::max(since, turn.neighbour(id)->progress.clock);
  return end_of_runtime(turn, head, since);
}

}  // namespace

bool is_stopped(const Card& card) {
  return card.checkpoint && card.checkpoint->kind == CheckpointKind::stopped;
}

bool is_told_to_stop(const Card& card) {
  return is_stopped(card) || card.stop_at != Time{};
}

bool has_stopped(Turn& turn) {
  const auto is_out_of_time = [&](CardId id) {
    const auto& open = turn.neighbour(id)->checkpoint;
    return open && open->subject == Subject::runtime;
  };
  const std::vector<CardId> family = turn.card().family();
  const auto any = [&](const auto& holds) {
    return std::any_of(family.begin(), family.end(), holds);
  };
  if (is_stopped(turn.card()) || any(is_out_of_time)) return true;
  const auto goes_on = [&](CardId id) {  // One that has its turn may only be queued for an agent.
    const Card& card = *turn.neighbour(id);
    return card.is_busy() || card.progress.waves.released;
  };
  return any([&](CardId id) { return is_stopped(*turn.neighbour(id)); }) && !any(goes_on);
}

std::optional<CheckpointOpened> overdue(Turn& turn) {
  const Card& card = turn.card();
  if (card.stop_at != Time{} && (!card.is_busy() || turn.now() >= card.stop_at))
    return stopped_by_a_person(card);
  const Time end = end_of_runtime(turn);
  if (end == Time{} || turn.now() < end) return std::nullopt;
  const Card& head = head_of(turn);
  const std::string text = fmt::format(
      "The mission has run for {} (daemon.max_runtime_hours). Its work is kept; `gridctl {} "
      "{}` gives it as long again.",
      format_duration(head.settings().max_runtime), head.mission ? "resume" : "retry",
      head.mission ? head.id : card.id);
  return CheckpointOpened{
      .kind = CheckpointKind::stopped, .subject = Subject::runtime, .message = {text}};
}

Time time_to_stop(Turn& turn) {
  const Time end = end_of_runtime(turn);
  const Time scheduled = turn.card().stop_at;
  return end == Time{} || scheduled == Time{} ? std::max(end, scheduled) : std::min(end, scheduled);
}

void stop_at(Turn& turn, const CheckpointOpened& checkpoint) {
  settle(turn, Settlement::superseded);
  interrupt(turn);
  turn.emit(numbered(turn.card(), checkpoint));
}

Result<> handle(Turn& turn, const Stop& action) {
  if (turn.card().stage == Stage::inbox) {
    return refused("not_started", fmt::format("card {} has not started", turn.card().id));
  }
  const std::vector<CardId> subcards = open_subcards(turn);
  stop(turn, action.grace);
  for (const CardId subcard : subcards) {
    // The others wait for their masterplan anyway, unless that was at rest already.
    const Card& card = *turn.neighbour(subcard);
    const bool would_go_on = card.progress.waves.released && !is_stopped(turn.card());
    if (card.is_busy() || would_go_on) turn.on(subcard, [&] { stop(turn, action.grace); });
  }
  return {};
}

}  // namespace grid::rules
