// A run has ended: its report is taken, or the table of failures says what follows.

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/commands/outcomes/liveness.hpp"
#include "rules/commands/outcomes/refusals.hpp"
#include "rules/commands/outcomes/reports.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/roles.hpp"
#include "rules/stages/accounts.hpp"
#include "rules/stages/budget.hpp"
#include "rules/stages/inspection.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

Note quoting(std::string text, const EndRun& ended) {
  const std::string& own = ended.detail.text;
  return {own.empty() ? std::move(text) : text + " " + own, ended.detail.quote};
}

void back_off(Decision& decision, const EndRun& ended) {
  const Card& card = decision.card();
  const Duration pause = card.settings().runs.backoff * (1U << card.progress.retries);
  retry_after(decision, pause, quoting("the agent is still rate limited or overloaded.", ended));
}

void ask_for_action(Decision& decision, const EndRun& ended, const std::string& text) {
  halt(decision, CheckpointKind::human_action, quoting(text, ended));
}

/// What a deliverer has done outside cannot be looked up, so only a person has it start over.
void ask_about_deliverer(Decision& decision, const EndRun& ended) {
  ask_for_action(decision, ended, "The deliverer did not finish. See how far it got, then retry.");
}

void start_afresh(Decision& decision, const EndRun& ended, const RunStarted& run) {
  const bool overflowed = ended.ending == Ending::overflow;
  const bool was_fresh = run.conversation == run.run;
  const bool was_compressed = decision.card().progress.of(run.role).compress;
  decision.emit(ConversationDropped{.compress = overflowed, .role = run.role});
  if (run.role == Role::deliverer) return ask_about_deliverer(decision, ended);
  if (overflowed && was_fresh && was_compressed) {
    return halt(
        decision, CheckpointKind::failure,
        quoting("Even a fresh conversation with a shortened prompt does not fit the agent's "
                "context. Split the card, or shorten it.",
                ended));
  }
  retry_after(decision, {}, quoting("the agent cannot keep a conversation.", ended));
}

void take_failure(Decision& decision, const EndRun& ended, const RunStarted& run,
                  bool is_a_repeat) {
  FeedbackGiven feedback{
      .role = base_role(run.role),
      .message = quoting(fmt::format("The {} failed.", name_of(run.role)), ended)};
  if (!is_a_repeat || decision.card().effective_mission() == nullptr)
    return repair(decision, std::move(feedback));
  give_up(decision, std::move(feedback), Subject::obstacle,
          "It failed in the same way twice running.");
}

void take_overspending(Decision& decision, const RunStarted& run) {
  const Account* account = decision.workspace().account(run.account);
  const Due money = account == nullptr ? Due{} : check_budget(decision, *account);
  if (std::holds_alternative<Event>(money)) return;  // It comes up before the next run.
  if (run.cap_is_share)
    return retry_after(decision, {}, {"its runs keep reaching their share of the budget."});
  halt(decision, CheckpointKind::budget,
       {"The run reached what was left of the card's budget. " + how_to_raise_budget(decision)});
}

void take_large_prompt(Decision& decision, const EndRun& ended, const RunStarted& run) {
  if (ended.ending == Ending::needs_summary && !decision.card().progress.history.was_summarized()) {
    return decision.emit(SummaryRequested{run.role});
  }
  halt(decision, CheckpointKind::failure,
       quoting(
           "The prompt does not fit the account's context window. Split the card, or shorten it.",
           ended));
}

void take_lost_server(Decision& decision) {
  retry_after(decision, {}, {"the dev server keeps ending."});
  decision.on(head_of(decision).id, [&] {
    if (!decision.card().server_url.empty() && !decision.card().step)
      decision.emit(ServerStopped{});
  });
}

/// What holds up an inspector must not hold up finished work.
bool spoils_inspection(Ending ending) {
  return ending == Ending::timed_out || ending == Ending::prompt_too_large ||
         ending == Ending::needs_summary;
}

void follow_ending(Decision& decision, const EndRun& ended, const RunStarted& run,
                   const NewText& text, bool is_a_repeat) {
  if (is_black_box(run.role) && spoils_inspection(ended.ending)) {
    return take_inspection(
        decision, {}, quoting(fmt::format("Its run ended as {}.", name_of(ended.ending)), ended));
  }
  if (run.role == Role::deliverer &&
      contains(std::array{Ending::failed, Ending::lost, Ending::stopped}, ended.ending)) {
    return ask_about_deliverer(decision, ended);
  }
  switch (ended.ending) {
    case Ending::reported:
      return take_report(decision, base_role(run.role), ended.report.value_or(ReportFacts{}), text);
    case Ending::failed:
      return take_failure(decision, ended, run, is_a_repeat);
    case Ending::passing_fault:
      return back_off(decision, ended);
    case Ending::usage_limit:
      if (!pause_account(decision, ended, run)) back_off(decision, ended);
      return;
    case Ending::bad_credentials:
      return ask_for_action(
          decision, ended,
          fmt::format("The account {} was refused. Log in again or fix its key, then retry.",
                      run.account));
    case Ending::no_credit:
      return ask_for_action(
          decision, ended,
          fmt::format("The account {} has no credit. Add some, then retry.", run.account));
    case Ending::not_started:
      return ask_for_action(decision, ended, "The agent could not be started.");
    case Ending::overflow:
    case Ending::conversation_lost:
      return start_afresh(decision, ended, run);
    case Ending::timed_out:
      return halt(
          decision, CheckpointKind::failure,
          {fmt::format("The {} was ended after {} (runs.max_seconds). Its work is kept.",
                       name_of(run.role), format_duration(decision.card().settings().runs.max))});
    case Ending::over_budget:
      return take_overspending(decision, run);
    case Ending::needs_summary:
    case Ending::prompt_too_large:
      return take_large_prompt(decision, ended, run);
    case Ending::server_gone:
      return take_lost_server(decision);
    case Ending::stopped:  // Not by Grid: a machine that shuts down does this.
    case Ending::lost:
      return retry_after(decision, {}, quoting("its runs keep being lost.", ended));
  }
}

}  // namespace

Result<> handle(Decision& decision, const EndRun& action, const NewText& text) {
  GRID_TRY(require_live(decision.card(), action.run));
  const RunStarted run = decision.card().run->intent;
  const bool was_asked_to_stop = decision.card().stopping;
  note_identity(decision, action.seen);

  RunEnded ended{.run = run.run,
                 .role = run.role,
                 .ending = action.ending,
                 .detail = action.detail,
                 .usage = action.usage,
                 .model = action.model,
                 .session = decision.run().session,
                 .transcript = action.transcript,
                 .errors = action.errors,
                 .signature = action.ending == Ending::failed ? action.signature : 0,
                 .conversation_cost_usd = action.conversation_cost_usd};
  const bool is_a_repeat =
      ended.signature != 0 && ended.signature == decision.card().progress.history.failure_signature;
  if (const Account* account = decision.workspace().account(run.account);
      account != nullptr && !ended.usage.cost_usd) {
    ended.usage.cost_usd =
        price_of(*account, ended.model.empty() ? run.model : ended.model, ended.usage.tokens);
  }
  if (action.report) ended.report = action.report->text;
  if (was_asked_to_stop) ended.ending = Ending::stopped;
  const bool escapes_budget = run.cap_usd && !ended.usage.cost_usd &&
                              !decision.card().cost_is_partial && has_a_chosen_limit(decision);
  decision.emit(std::move(ended));
  if (escapes_budget) {
    decision.emit(WarningRaised{{"The run named no cost, so budget_limit does not count it."}});
  }
  notice_tip(decision, action.commit);
  for (const Note& warning : action.warnings) decision.emit(WarningRaised{warning});
  attach_screenshots(decision, action.attachments);
  if (was_asked_to_stop) return {};

  settle(decision, Settlement::superseded);  // It may have gone stale.
  if (!stop_for_refusals(decision, action, run.account))
    follow_ending(decision, action, run, text, is_a_repeat);
  return {};
}

}  // namespace grid::rules
