// One of the engine's own steps has ended.

#include <fmt/core.h>
#include <utility>

#include "rules/commands/handlers.hpp"
#include "rules/commands/outcomes/judging.hpp"
#include "rules/commands/outcomes/refusals.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/conflicts.hpp"
#include "rules/stages/inspection.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/repairs.hpp"
#include "rules/transitions/rounds.hpp"

namespace grid::rules {
namespace {

constexpr std::uint32_t most_merge_retries = 3;

/// It has judged the work, at a commit or before a push. One that refuses a merge has not.
bool may_repair_for_a_hook(const Card& card, const StepEnded& ended) {
  return card.stage == Stage::doing ||
         (ended.kind == StepKind::deliver && card.settings().delivery != Delivery::merge);
}

/// The executor is asked once for a better one of its own. That is no fault in the work.
void replace_message(Decision& decision, const StepEnded& ended) {
  const Progress& progress = decision.card().progress;
  const std::vector<Feedback>& told = progress.of(Role::executor).feedback;
  const bool was_asked = std::any_of(told.begin(), told.end(), [](const Feedback& feedback) {
    return feedback.given.kind == FeedbackKind::message;
  });
  const bool is_its_own = progress.commit_message && !progress.commit_message->by_person;
  const Card& card = decision.card();
  if (ended.kind == StepKind::check && card.stage == Stage::doing && is_to_be_squashed(card) &&
      is_its_own && !was_asked && !progress.withholds_repairs) {
    return send_back(decision, {.role = Role::executor,
                                .kind = FeedbackKind::message,
                                .message = {"Change no file, and give a `commit_message` that the "
                                            "repository's hook accepts.",
                                            ended.detail.quote}});
  }
  const std::string way =
      is_to_be_squashed(card)
          ? fmt::format("Give one with `gridctl card edit {} --commit-message TEXT`", card.id)
          : fmt::format(
                "Its title is the subject: change it with `gridctl card edit {} --title TEXT`",
                card.id);
  halt(decision, CheckpointKind::failure,
       {fmt::format("A git hook refused every commit message. {}, then retry.", way),
        ended.detail.quote});
}

/// The markers must reach an agent before they reach a check.
void pass_on_conflicts(Decision& decision, const EndStep& ended) {
  const Card& card = decision.card();
  const bool are_of_base = ended.head_conflicts.empty();
  const std::string merged = are_of_base ? card.settings().base_ref : "its pull request's commits";
  const auto& files = are_of_base ? ended.base_merged->conflicts : ended.head_conflicts;
  FeedbackGiven feedback{
      .role = Role::executor,
      .kind = FeedbackKind::conflicts,
      .message = {fmt::format("Merging {} into the branch has left conflict markers in {}.", merged,
                              list_some(files, ", ", 50))}};
  if (card.stage < Stage::doing) return decision.emit(std::move(feedback));
  send_back(decision, std::move(feedback));
}

void stop_at_subject(Decision& decision, CheckpointKind kind, Subject subject, const Note& detail) {
  stop_for_a_person(decision, {.kind = kind, .subject = subject, .message = detail});
}

void handle_obstacle(Decision& decision, const StepEnded& ended, const EndStep& facts) {
  const Note& detail = ended.detail;
  if (ended.kind == StepKind::deploy)
    return stop_at_subject(decision, CheckpointKind::failure, Subject::deployment, detail);
  switch (*ended.obstacle) {
    case Obstacle::hook_refused:
      if (!may_repair_for_a_hook(decision.card(), ended))
        return halt(decision, CheckpointKind::failure, detail);
      return repair(decision, {.role = Role::executor, .message = detail});
    case Obstacle::no_ui:
    case Obstacle::server_failed:
      if (ended.kind != StepKind::start_server)
        return halt(decision, CheckpointKind::failure, detail);
      return do_without_server(decision, detail);
    case Obstacle::merge_conflict:
      return take_conflict(decision, facts);
    case Obstacle::requeued:
      return;
    case Obstacle::merged_tests_failed:
      return repair(decision, {.role = Role::executor, .message = detail, .merge_base = true});
    case Obstacle::base_moved:
      if (decision.card().progress.merge_retries <= most_merge_retries) return;
      return halt(
          decision, CheckpointKind::conflict,
          {fmt::format("{} moved each time before the merge could land. Retry when it is calmer.",
                       decision.card().settings().base_ref)});
    case Obstacle::checkout_busy:
    case Obstacle::base_rewritten:
    case Obstacle::remote_refused:
      return halt(decision, CheckpointKind::conflict, detail);
    case Obstacle::branch_moved:
      // Its new tip has voided the approval.
      if (ended.kind == StepKind::deliver || ended.kind == StepKind::squash) return;
      [[fallthrough]];
    case Obstacle::disk_full:
      return retry_after(decision, {}, detail);
    case Obstacle::cannot_run:
      return stop_at_subject(decision, CheckpointKind::failure, Subject::commands, detail);
    case Obstacle::blocker_unlanded:
      return stop_at_subject(decision, CheckpointKind::conflict, Subject::unlanded, detail);
    case Obstacle::message_refused:
      return replace_message(decision, ended);
    case Obstacle::base_renamed:
      return change_base(decision, facts.renamed_base);
    case Obstacle::base_rebased:
      return sync_approved_work(decision, "its base has been rebased");
    case Obstacle::head_moved:
      return take_new_commits(decision);
    case Obstacle::cannot_start:
      return halt(decision, CheckpointKind::human_action, detail);
    case Obstacle::fault:
    case Obstacle::setup_failed:
    case Obstacle::cancelled:
      return halt(decision, CheckpointKind::failure, detail);
  }
}

bool has_left_conflicts(const EndStep& ended) {
  return !ended.head_conflicts.empty() ||
         (ended.base_merged && !ended.base_merged->conflicts.empty());
}

/// An agent that may have broken the set-up has to be let in to fix it.
bool goes_on_without_setup(const Card& card, const EndStep& ended) {
  if (!card.is_in(StepKind::ready) || ended.obstacle != Obstacle::setup_failed) return false;
  return has_left_conflicts(ended) ||
         (card.stage == Stage::doing && card.tree && card.tree->tip != card.tree->place.base);
}

bool ends_a_round(const Card& card, const EndStep& ended) {
  return card.progress.rounds.is_under_way && card.is_in(StepKind::deliver) && ended.pull_request &&
         ended.pull_request->state != PullRequestState::closed;
}

void record_facts(Decision& decision, const EndStep& ended) {
  for (const CommandRun& command : ended.commands) decision.emit(CommandRan{command});
  const auto& tree = decision.card().tree;
  if (ended.worktree && (!tree || tree->place != *ended.worktree)) decision.emit(*ended.worktree);
  if (ended.squashed) decision.emit(*ended.squashed);
  notice_tip(decision, ended.tip);
  if (ended.base_merged) decision.emit(*ended.base_merged);
  const bool is_news = ended.pull_request != decision.card().pull_request ||
                       decision.card().is_in(StepKind::deliver);
  if (ended.pull_request && is_news) decision.emit(PullRequestSeen{*ended.pull_request});
  if (ends_a_round(decision.card(), ended))
    decision.emit(RoundAnswered{decision.card().step->intent.commit, ended.replies});
  if (ended.delivered) decision.emit(*ended.delivered);
  if (!ended.deployed.empty()) decision.emit(WorkDeployed{ended.deployed});
  if (ended.removed) decision.emit(*ended.removed);
  if (ended.compared && !decision.card().stopping) decision.emit(*ended.compared);
}

}  // namespace

Result<> handle(Decision& decision, const EndStep& action, const NewText& text) {
  const auto& step = decision.card().step;
  if (!step || step->intent.step != action.step) {
    return refused("step_superseded", fmt::format("step {} is over", action.step));
  }
  StepEnded ended{action.step, step->intent.kind, action.obstacle, action.detail};
  const bool was_asked_to_stop = decision.card().stopping;
  record_facts(decision, action);
  write(decision, text);
  if (goes_on_without_setup(decision.card(), action)) ended.obstacle.reset();
  const Card& card = decision.card();
  ended.leaves_checkout = !card.tree && decision.ledger().checkout_holder(card.project) == card.id;
  if (!ended.obstacle && ended.detail != Note{})
    decision.emit(WarningRaised{std::exchange(ended.detail, {})});
  decision.emit(ended);
  if (has_left_conflicts(action) && decision.card().is_active())
    pass_on_conflicts(decision, action);
  if (!action.server_url.empty()) take_server(decision, action.server_url);
  if (ended.kind == StepKind::stop_server) decision.emit(ServerStopped{});
  if (was_asked_to_stop || ended.kind == StepKind::clean_up || ended.kind == StepKind::stop_server)
    return {};

  if (stop_for_refusals(decision, action)) return {};
  if (ended.obstacle) {
    handle_obstacle(decision, ended, action);
  } else if (action.pull_request && action.pull_request->state == PullRequestState::closed) {
    move_card(decision, {.to = Stage::closed,
                         .reason = {"its pull request was closed without being merged"},
                         .resolution = Resolution::rejected});
  } else if (!action.concerns.empty()) {
    take_concerns(decision, action.concerns);
  } else if (action.evidence) {
    take_evidence(decision, *action.evidence);
  }
  return {};
}

}  // namespace grid::rules
