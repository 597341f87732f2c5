#include "rules/stages/stopping.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/stages/accounts.hpp"
#include "rules/transitions/card.hpp"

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

/// The time in which even its last account was at its usage limit does not count.
Time end_of_runtime(Decision& decision, const Card& head, Time since) {
  Time end = since + head.settings().max_runtime;
  const auto accounts = with_fallbacks(decision.workspace(), head.settings().account);
  const std::string& last = accounts.empty() ? head.settings().account : accounts.back()->name;
  for (const Pause& pause : decision.workspace().pauses) {
    if (pause.account != last || pause.from >= end) continue;
    end += std::max(pause.until - std::max(pause.from, since), Duration{});
  }
  return end;
}

/// A mission's hours count from its start, or from when a person last let any card of it go on.
Time end_of_runtime(Decision& decision) {
  const Card& head = head_of(decision);
  if (!head.mission && head.errand != Errand::refine) return {};
  if (head.settings().max_runtime == Duration{} || head.progress.is_queued) return {};
  Time since = head.progress.clock;
  if (const Time end = end_of_runtime(decision, head, since); end > decision.now()) return end;
  for (const CardId id : head.subcards) since = std::max(since, decision.card(id)->progress.clock);
  return end_of_runtime(decision, head, since);
}

}  // namespace

bool is_stopped(const Card& card) {
  return card.checkpoint && card.checkpoint->kind == CheckpointKind::stopped;
}

bool is_told_to_stop(const Card& card) {
  return is_stopped(card) || card.stop_at != Time{};
}

std::optional<CheckpointOpened> overdue(Decision& decision) {
  const Card& card = decision.card();
  if (card.stop_at != Time{} && (!card.is_busy() || decision.now() >= card.stop_at))
    return stopped_by_a_person(card);
  const Time end = end_of_runtime(decision);
  if (end == Time{} || decision.now() < end) return std::nullopt;
  const Card& head = head_of(decision);
  const std::string text = fmt::format(
      "The mission has run for {} (daemon.max_runtime_hours). Its work is kept; `gridctl {} "
      "{}` gives it as long again.",
      format_duration(head.settings().max_runtime), head.mission ? "resume" : "retry",
      head.mission ? head.id : card.id);
  return CheckpointOpened{
      .kind = CheckpointKind::stopped, .subject = Subject::runtime, .message = {text}};
}

Time time_to_stop(Decision& decision) {
  const Time end = end_of_runtime(decision);
  const Time scheduled = decision.card().stop_at;
  return end == Time{} || scheduled == Time{} ? std::max(end, scheduled) : std::min(end, scheduled);
}

void stop_at(Decision& decision, const CheckpointOpened& checkpoint) {
  settle(decision, Settlement::superseded);
  interrupt(decision);
  decision.emit(numbered(decision.card(), checkpoint));
}

void stop(Decision& decision, Duration grace) {
  const Card& card = decision.card();
  const bool waits_already = card.checkpoint && card.checkpoint->subject != Subject::silence;
  if (!card.is_active() || waits_already) return;
  // Only a run is watched by the clock. A deployment has a deadline of its own.
  const bool may_finish = grace > Duration{} && (card.run || card.is_in(StepKind::deploy));
  if (!may_finish) return stop_at(decision, stopped_by_a_person(card));
  if (card.stop_at == Time{}) decision.emit(StopScheduled{decision.now() + grace});
}

}  // namespace grid::rules
