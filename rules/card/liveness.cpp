#include "rules/card/liveness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/stopping.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Stream run_stream(const Card& card) {
  return {StreamKind::run, card.run->intent.run};
}

bool may_go_stale(const Card& card) {
  return !card.checkpoint && !card.stopping;
}

void beat(Turn& turn, Time activity) {
  const bool has_stirred = activity > turn.run().last_activity;
  const Stream stream = run_stream(turn.card());
  turn.emit(stream, RunHeartbeat{stream.id, std::max(activity, turn.run().last_activity)});
  const auto& checkpoint = turn.card().checkpoint;
  if (has_stirred && checkpoint && checkpoint->subject == Subject::silence) {
    turn.hand_to_engine();
    settle(turn, Settlement::superseded);
  }
}

void judge_silence(Turn& turn) {
  const Time since = turn.run().last_activity;
  const Duration silence = turn.now() - since;
  const RunLimits limits = turn.card().settings().runs;
  const Stream stream = run_stream(turn.card());
  if (silence >= std::min(limits.warn_after, limits.stale_after) && !turn.run().quiet) {
    turn.emit(stream, RunQuiet{stream.id, since});
  }
  if (silence >= limits.stale_after && may_go_stale(turn.card())) {
    const std::string message = fmt::format(
        "The agent has shown no output, note or file change for {}. It is still running, and this "
        "clears itself if it stirs.",
        format_duration(silence));
    turn.emit(numbered(
        turn.card(),
        {.kind = CheckpointKind::stale, .subject = Subject::silence, .message = {message}}));
  }
}

void note_launch(Turn& turn, const RunLaunched& launch) {
  turn.emit(run_stream(turn.card()), launch);
  if (!launch.learnings.empty()) {
    turn.emit({StreamKind::project, turn.card().project}, LearningsUsed{launch.learnings});
  }
  const auto& context = launch.context;
  if (!context || context->level == ContextLevel::normal) return;
  const std::string left_out =
      context->left_out.empty() ? "" : " Left out: " + list_some(context->left_out) + ".";
  turn.emit(
      WarningRaised{{fmt::format("The prompt takes {} of the {} tokens of the context window.{}",
                                 context->tokens, context->window, left_out)}});
}

}  // namespace

Time next_look(Turn& turn) {
  const Run& run = turn.run();
  const RunLimits& limits = turn.card().settings().runs;
  Time look = run.last_beat + turn.workspace().settings->heartbeat_interval;
  if (!run.quiet) look = std::min(look, run.last_activity + limits.warn_after);
  if (may_go_stale(turn.card())) look = std::min(look, run.last_activity + limits.stale_after);
  if (const Time end = time_to_stop(turn); end != Time{} && !turn.card().stopping)
    look = std::min(look, end);
  return look;
}

Result<> require_live(const Card& card, RunId run) {
  if (card.run && card.run->intent.run == run) return {};
  return refused("run_superseded", fmt::format("run {} is over", run));
}

void note_identity(Turn& turn, const ObserveRun& seen) {
  const Stream stream = run_stream(turn.card());
  if (seen.launch && !turn.run().launched) note_launch(turn, *seen.launch);
  if (!seen.session.empty() && seen.session != turn.run().session) {
    turn.emit(stream, RunIdentified{stream.id, seen.session, seen.agent_version});
  }
}

Result<> handle(Turn& turn, const ObserveRun& action) {
  GRID_TRY(require_live(turn.card(), action.run));
  note_identity(turn, action);
  // A file dated in the future must not keep a run alive.
  const Time activity = action.last_activity <= turn.now() ? action.last_activity : Time{};
  const bool has_woken = turn.run().quiet && activity > turn.run().last_activity;
  if (has_woken || turn.now() >= next_look(turn)) {
    beat(turn, activity);
    judge_silence(turn);
  }
  if (turn.card().stopping) return {};
  if (const auto late = overdue(turn)) stop_at(turn, *late);
  return {};
}

Result<> handle(Turn& turn, const AddNote& action) {
  turn.emit(NoteAdded{action.note});
  if (turn.card().run) beat(turn, turn.now());
  return {};
}

Result<> handle(Turn& turn, const Warn& action) {
  turn.emit(WarningRaised{action.message});
  return {};
}

Result<> handle(Turn& turn, const Beat& /*action*/) {
  const Card& card = turn.card();
  if (!card.run) {
    return refused("not_running", fmt::format("no agent is at work on card {}", card.id),
                   "a heartbeat is for a running agent that has nothing else to show");
  }
  beat(turn, turn.now());
  return {};
}

}  // namespace grid::rules
