// What a person does to a card on its way.

#include <fmt/core.h>

#include "effects/context/effect_context.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/messages.hpp"
#include "rules/policy/types.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Result<std::optional<Note>> quote_if_any(Blobs& blobs, const std::string& text,
                                         std::string_view what) {
  if (text.empty()) return std::nullopt;
  return GRID_TRY(quote_input(blobs, text, what));
}

/// Submits an action that may approve work, with where the card's branch really is. If someone has
/// committed since the work was shown, the rules refuse it, and then the new commit is checked.
template <class Kind>
Result<Outcome> change_at_tip(RequestContext& context, CardId id, Kind action, Blobs blobs = {}) {
  if (const rules::Card& card = *context.world.card(id); card.tree) {
    const git::Repo repo = context.workspace.repo_of(context.world, card);
    action.tip = git::branch_tip(repo, card.tree->place.branch).value_or(card.tree->tip);
  }
  Result<Outcome> outcome = context.change(id, {action, std::move(blobs)});
  if (!outcome && !action.tip.empty()) {
    GRID_TRY(context.submit_also(rules::engine(), id, {NoticeTip{action.tip}}));
  }
  return outcome;
}

/// Approving would deliver the commit that was shown, and leave a person's edits behind.
Result<> require_no_edits(const RequestContext& context, CardId id) {
  const rules::Card& card = *context.world.card(id);
  if (!card.tree || !card.checkpoint || card.checkpoint->subject != Subject::work) return {};
  const git::Worktree tree = worktree_of(context.workspace, card);
  if (tree.is_users() || !git::has_changes(context.repo_of(card), tree).value_or(false)) return {};
  return refused("uncommitted_changes",
                 fmt::format("the worktree of card {} has changes that have not been checked", id),
                 fmt::format("take them in with `gridctl recheck {}`, or undo them in {}", id,
                             tree.path.string()));
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const SayRequest& ask) {
  Proposal proposal;
  proposal.action = Say{GRID_TRY(quote_input(proposal.blobs, ask.text, "the message"))};
  return context.change(GRID_TRY(context.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const HearRequest& ask) {
  const CardId id = context.author.card;
  const RunId run = context.author.run;
  if (run == 0) {
    return refused("not_a_run", "only a running agent can hear what is said to it",
                   "leave one a message with `gridctl say REF TEXT`");
  }
  if (ask.heard != 0) GRID_TRY(context.change(id, {Hear{run, ask.heard}}));
  const rules::Card& card = *context.world.card(id);
  NewMessages found{.up_to = card.progress.messages_left};
  for (const Note& message : rules::messages_to_hear(card))
    found.messages.push_back(spell_out(message, context.read));
  return found;
}

Result<Outcome> answer(RequestContext& context, const MoveRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  if (ask.to == Stage::deliver || ask.to == Stage::verify)
    GRID_TRY(require_no_edits(context, card));
  Blobs blobs;
  const MoveCard action{.to = ask.to,
                        .why = GRID_TRY(quote_if_any(blobs, ask.why, "the reason")),
                        .shell = GRID_TRY(shell_settings(context.request.variables))};
  return change_at_tip(context, card, action, std::move(blobs));
}

Result<Outcome> answer(RequestContext& context, const StartRequest& ask) {
  const rules::Card& card = *context.world.card(GRID_TRY(context.card_named(ask.ref)));
  const Stage first = GRID_TRY(rules::stage_to_start_in(context.world.workspace(), card));
  GRID_TRY(context.require_settings(card.project));
  const MoveCard action{
      .to = first, .shell = GRID_TRY(shell_settings(context.request.variables)), .queues = true};
  return context.change(card.id, {action});
}

Result<Outcome> answer(RequestContext& context, const ApproveRequest& ask) {
  const CardId card = GRID_TRY(context.card_to_answer(ask.ref));
  GRID_TRY(require_no_edits(context, card));
  return change_at_tip(context, card, Approve{.commit = ask.commit, .choices = ask.choices});
}

Result<Outcome> answer(RequestContext& context, const ChangesRequest& ask) {
  Proposal proposal;
  proposal.action =
      RequestChanges{GRID_TRY(quote_input(proposal.blobs, ask.note, "the note")), ask.choices};
  return context.change(GRID_TRY(context.card_to_answer(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const RejectRequest& ask) {
  Proposal proposal;
  proposal.action =
      Reject{ask.keep_branch, GRID_TRY(quote_if_any(proposal.blobs, ask.why, "the reason"))};
  return context.change(GRID_TRY(context.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const AnswerRequest& ask) {
  const CardId card = GRID_TRY(context.card_to_answer(ask.ref));
  Proposal proposal;
  proposal.action = Answer{GRID_TRY(quote_input(proposal.blobs, ask.answer, "the answer"))};
  if (const auto& asked = context.world.card(card)->checkpoint) {
    // At a task the quotation is a whole report, which the card has already.
    const std::string question = asked->subject == Subject::question
                                     ? spell_out(asked->message, context.read)
                                     : "Task " + std::to_string(asked->task);
    proposal.edit = decision_section(question, ask.answer, "A person");
  }
  return context.change(card, std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const RetryRequest& ask) {
  const CardId card = GRID_TRY(context.card_to_answer(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  Proposal proposal;
  proposal.action = Retry{GRID_TRY(quote_if_any(proposal.blobs, ask.hint, "the hint")),
                          GRID_TRY(shell_settings(context.request.variables))};
  return context.change(card, std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const RecheckRequest& ask) {
  const CardId card = GRID_TRY(context.card_to_answer(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  return context.change(card, {Recheck{GRID_TRY(shell_settings(context.request.variables))}});
}

Result<Outcome> answer(RequestContext& context, const ChooseRequest& ask) {
  const rules::Card& attempt = *context.world.card(GRID_TRY(context.card_named(ask.attempt)));
  if (!attempt.is_attempt()) {
    return refused("not_an_attempt", fmt::format("card {} is no attempt", attempt.id),
                   fmt::format("name one of those that `gridctl card show {}` lists", attempt.id));
  }
  return context.change(attempt.attempt_of, {ChooseAttempt{attempt.id}});
}

Result<Outcome> answer(RequestContext& context, const StopRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)), {Stop{ask.grace}});
}

Result<Outcome> answer(RequestContext& context, const RespondRequest& ask) {
  const CardId card = GRID_TRY(context.card_to_answer(ask.ref));
  const auto& checkpoint = context.world.card(card)->checkpoint;
  if (!checkpoint) {
    return refused("not_waiting", fmt::format("card {} waits for no answer", card),
                   fmt::format("leave its agent a message with `gridctl say {} TEXT`", card));
  }
  const std::string ref = std::to_string(card);
  switch (rules::response_to(*checkpoint, ask.text)) {
    case rules::Response::approve:
      return answer(context, ApproveRequest{ref});
    case rules::Response::answer:
      return answer(context, AnswerRequest{ref, ask.text});
    case rules::Response::request_changes:
      return answer(context, ChangesRequest{ref, ask.text});
    case rules::Response::retry:
      return answer(context, RetryRequest{ref});
    case rules::Response::retry_with_hint:
      break;
  }
  return answer(context, RetryRequest{ref, ask.text});
}

}  // namespace grid::server
