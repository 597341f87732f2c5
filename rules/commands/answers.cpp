// A person answers a checkpoint.

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/unwanted.hpp"
#include "rules/stages/accounts.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/budget.hpp"
#include "rules/stages/family.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/findings.hpp"
#include "rules/transitions/rounds.hpp"
#include "rules/transitions/routes.hpp"

namespace grid::rules {
namespace {

Result<CheckpointOpened> open_checkpoint(const Card& card) {
  if (card.checkpoint) return *card.checkpoint;
  return refused(
      "not_waiting",
      fmt::format("card {} is not at a checkpoint: its stage is {}", card.id, name_of(card.stage)),
      fmt::format("see what it is doing with `gridctl status {}`", card.id));
}

Failure wrong_answer(const Card& card, std::string_view verb) {
  return refused("wrong_answer",
                 fmt::format("card {} is at a {} checkpoint, which `{}` does not answer", card.id,
                             name_of(card.checkpoint->kind), verb),
                 "try: " + join(answering_commands(card), "; "));
}

Result<> check_commit(const Card& card, const Approve& action) {
  const std::string& shown = card.checkpoint->commit;
  const bool is_of_work = card.checkpoint->subject == Subject::work && !shown.empty();
  if (is_of_work && action.tip != shown) {
    return refused("commit_changed",
                   fmt::format("the branch of card {} is no longer at {}, which was checked",
                               card.id, short_commit(shown)),
                   fmt::format("Grid checks the new commit: `gridctl wait {}`", card.id));
  }
  constexpr std::size_t shortest = 4;
  if (action.commit.empty()) return {};
  if (action.commit.size() >= shortest && shown.starts_with(lower_ascii(action.commit))) return {};
  const std::string what = shown.empty() ? "no commit" : "commit " + short_commit(shown);
  return refused("other_commit",
                 fmt::format("card {} shows {}, not {}", card.id, what, shorten(action.commit, 40)),
                 fmt::format("look at it again with `gridctl card diff {}`", card.id));
}

void tell(Decision& decision, FeedbackKind kind, Note message) {
  send_back(decision,
            {.role = role_in(decision.card()), .kind = kind, .message = std::move(message)});
}

void accept_task(Decision& decision, std::uint32_t task) {
  decision.emit(TaskAccepted{task});
  const std::vector<bool>& tasks = decision.card().text.outline.tasks;
  const auto rest = tasks.begin() + std::min<std::ptrdiff_t>(task, std::ssize(tasks));
  if (std::find(rest, tasks.end(), false) != tasks.end()) {
    tell(decision, FeedbackKind::hint, {fmt::format("A person accepted task {}. Go on.", task)});
  }
}

/// The delivered work goes round again, on top of what landed.
void reopen_delivered(Decision& decision, const CheckpointOpened& checkpoint) {
  send_back(decision, {.role = Role::executor,
                       .kind = FeedbackKind::unresolved,
                       .message = {"Your work was approved, but then failed its verification.",
                                   checkpoint.message.quote},
                       .details = decision.card().progress.verification->gaps,
                       .merge_base = true});
}

/// Stopping a masterplan stopped these with it.
Result<> resume_subcards(Decision& decision, const Retry& action) {
  for (const CardId id : open_dependants(decision)) {
    const auto& open = decision.card(id)->checkpoint;
    if (!open || open->kind != CheckpointKind::stopped) continue;
    GRID_TRY(decision.on(id, [&] { return handle(decision, Retry{.shell = action.shell}); }));
  }
  return {};
}

/// A person may have raised the account's limit, or the agent may have named a wrong time.
bool resume_account(Decision& decision) {
  const Card& card = decision.card();
  return !card.checkpoint && !card.is_busy() && card.is_active() && resume_accounts(decision);
}

Role role_to_change(const Card& card) {
  if (card.checkpoint->subject == Subject::directive) return Role::upscaler;
  if (card.stage == Stage::prepare || card.progress.waves.gaps || card.progress.contest.is_tied())
    return role_in(card);
  return Role::executor;
}

Result<> change_pull_request(Decision& decision, const RequestChanges& action) {
  if (!action.choices.empty()) {
    return refused("no_findings", "the findings were decided when the work was approved",
                   "leave `--finding` out, and say in the note what is to be fixed");
  }
  settle(decision, Settlement::changes_requested);
  interrupt(decision);
  decision.emit(BoundsRenewed{});
  begin_round_by_hand(decision);
  send_back(decision,
            {.role = Role::executor, .kind = FeedbackKind::changes, .message = action.note});
  return {};
}

}  // namespace

Result<> handle(Decision& decision, const Approve& action) {
  const CheckpointOpened checkpoint = GRID_TRY(open_checkpoint(decision.card()));
  if (is_an_obstacle(checkpoint.subject) || checkpoint.kind == CheckpointKind::decision) {
    return wrong_answer(decision.card(), "approve");
  }
  GRID_TRY(check_commit(decision.card(), action));
  if (checkpoint.subject == Subject::deployment) GRID_TRY(refuse_while_delivering(decision.card()));
  if (checkpoint.subject == Subject::work) GRID_TRY(require_fit_to_leave(decision.card()));
  if (checkpoint.subject == Subject::work || !action.choices.empty()) {
    GRID_TRY(decide_findings(decision, action.choices));
    GRID_TRY(refuse_while_fixes_are_due(decision.card()));
  }
  settle(decision, Settlement::approved);
  switch (checkpoint.subject) {
    case Subject::plan:
      decision.emit(PlanApproved{decision.card().text.file, {"approved by a person"}});
      break;
    case Subject::work:
      decision.emit(approval_by_person(decision.card()));
      break;
    case Subject::delivered:
      decision.emit(WorkJudged{.verdict = Verdict::pass, .is_override = true});
      break;
    case Subject::task:
      accept_task(decision, checkpoint.task);
      break;
    case Subject::step:
      decision.emit(TaskAccepted{checkpoint.task});
      break;
    case Subject::blocker:
      waive_undone_blockers(decision);
      break;
    case Subject::commands:
      decision.emit(CommandsWaived{});
      break;
    case Subject::deployment:
      decision.emit(
          WorkDeployed{tested_commit(*decision.card().progress.delivered), /*is_override=*/true});
      break;
    case Subject::directive:
      decision.emit(DirectiveApproved{});
      break;
    case Subject::wave:
      break;
    case Subject::route:
      return promote(decision, {"A person agreed to it.", checkpoint.message.quote});
    case Subject::spending:
    case Subject::unpriced:
      accept_spending(decision, checkpoint.subject);
      break;
    default:
      tell(decision, FeedbackKind::answer,
           {"A person has done or confirmed what you asked for:", checkpoint.message.quote});
  }
  return {};
}

Result<> handle(Decision& decision, const RequestChanges& action) {
  if (is_on_offer(decision.card())) return change_pull_request(decision, action);
  const CheckpointOpened checkpoint = GRID_TRY(open_checkpoint(decision.card()));
  const Role role = role_to_change(decision.card());
  GRID_TRY(refuse_while_delivering(decision.card()));
  if (!takes_changes(decision.card())) return wrong_answer(decision.card(), "request-changes");
  if (checkpoint.subject == Subject::wave)
    decision.emit(MessageLeft{action.note});  // For later waves.
  GRID_TRY(decide_findings(decision, action.choices));
  const std::vector<ReviewFinding> to_fix = findings_on(decision.card(), Choice::fix);
  settle(decision, Settlement::changes_requested);
  interrupt(decision);
  decision.emit(BoundsRenewed{});
  if (checkpoint.subject == Subject::delivered) reopen_delivered(decision, checkpoint);
  send_back(
      decision,
      {.role = role, .kind = FeedbackKind::changes, .message = action.note, .findings = to_fix});
  return {};
}

Result<> handle(Decision& decision, const Answer& action, const NewText& text) {
  const CheckpointOpened checkpoint = GRID_TRY(open_checkpoint(decision.card()));
  if (checkpoint.subject != Subject::question && checkpoint.subject != Subject::task) {
    return wrong_answer(decision.card(), "answer");
  }
  settle(decision, Settlement::answered);
  decision.emit(DecisionMade{.question = checkpoint.message, .answer = action.answer});
  write(decision, text);
  if (checkpoint.subject == Subject::task) decision.emit(TaskAccepted{checkpoint.task});
  tell(decision, FeedbackKind::answer, {"A person answers:", action.answer.quote});
  return {};
}

Result<> handle(Decision& decision, const Retry& action) {
  if (decision.card().cleanup_problem && !decision.card().is_active()) {
    decision.emit(BoundsRenewed{});
    return {};
  }
  if (resume_account(decision)) {
    if (action.hint) tell(decision, FeedbackKind::hint, *action.hint);
    return {};
  }
  const CheckpointOpened checkpoint = GRID_TRY(open_checkpoint(decision.card()));
  if (!is_an_obstacle(checkpoint.subject) && checkpoint.subject != Subject::deployment &&
      checkpoint.kind != CheckpointKind::failure && checkpoint.kind != CheckpointKind::budget) {
    return wrong_answer(decision.card(), "retry");
  }
  GRID_TRY(refuse_while_delivering(decision.card()));
  settle(decision, Settlement::retried);
  interrupt(decision);
  decision.emit(BoundsRenewed{});
  GRID_TRY(configure(decision, action.shell));
  if (checkpoint.kind == CheckpointKind::budget && decision.card().parent != 0) {
    GRID_TRY(
        decision.on(decision.card().parent, [&] { return configure(decision, action.shell); }));
  }
  if (checkpoint.subject == Subject::spending || checkpoint.subject == Subject::unpriced) {
    accept_spending(decision, checkpoint.subject);
  }
  if (checkpoint.subject == Subject::delivered) reopen_delivered(decision, checkpoint);
  if (action.hint) tell(decision, FeedbackKind::hint, *action.hint);
  return resume_subcards(decision, action);
}

Result<> handle(Decision& decision, const Say& action) {
  const Card& card = decision.card();
  if (card.stage == Stage::closed || card.is_definition()) {
    return refused("no_next_turn", fmt::format("no agent is going to work on card {}", card.id),
                   fmt::format("change its text with `gridctl card edit {}`", card.id));
  }
  decision.emit(MessageLeft{action.note});
  return {};
}

Result<> handle(Decision& decision, const Hear& action) {
  const Card& card = decision.card();
  GRID_TRY(require_live(card, action.run));
  const Progress& progress = card.progress;
  if (action.up_to > progress.messages_heard && action.up_to <= progress.messages_left)
    decision.emit(MessagesHeard{action.run, action.up_to});
  return {};
}

Result<> handle(Decision& decision, const NoticeTip& action) {
  const Card& card = decision.card();
  const auto& checkpoint = card.checkpoint;
  if (!checkpoint || checkpoint->subject != Subject::work || checkpoint->commit.empty() ||
      checkpoint->commit == action.tip) {
    return {};
  }
  // Someone has committed to the branch. That is checked as it is, with no agent.
  const bool awaits_repair = card.stage == Stage::doing && !card.progress.reported;
  settle(decision, Settlement::superseded);
  decision.emit(WorkSaved{action.tip});
  if (awaits_repair) decision.emit(WorkReported{});
  return {};
}

}  // namespace grid::rules
