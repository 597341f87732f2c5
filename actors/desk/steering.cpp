// What a person does to a card on its way.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "rules/card/checkpoints.hpp"
#include "rules/card/types.hpp"

namespace grid::actors {
namespace {

Result<std::optional<Note>> quote_if_any(Blobs& blobs, const std::string& text,
                                         std::string_view what) {
  if (text.empty()) return std::nullopt;
  return GRID_TRY(quote_input(blobs, text, what));
}

/// Submits an action that may approve work, with where the card's branch really is. If someone has
/// committed since the work was shown, the rules refuse it, and then the new commit is checked.
template <class Kind>
Result<Outcome> change_at_tip(Visit& visit, CardId id, Kind action, Blobs blobs = {}) {
  if (const rules::Card& card = *visit.world.card(id); card.tree) {
    const git::Repo repo = visit.desk.site.repo_of(visit.world, card);
    action.tip = git::branch_tip(repo, card.tree->place.branch).value_or(card.tree->tip);
  }
  Result<Outcome> outcome = visit.change(id, {action, std::move(blobs)});
  if (!outcome && !action.tip.empty()) {
    GRID_TRY(visit.submit_also(rules::engine(), id, NoticeTip{action.tip}));
  }
  return outcome;
}

}  // namespace

Result<Outcome> answer(Visit& visit, const SayRequest& ask) {
  Proposal proposal;
  proposal.action = Say{GRID_TRY(quote_input(proposal.blobs, ask.text, "the message"))};
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const MoveRequest& ask) {
  const CardId card = GRID_TRY(visit.card_named(ask.ref));
  GRID_TRY(visit.require_settings(visit.world.card(card)->project));
  Blobs blobs;
  const MoveCard action{.to = ask.to,
                        .why = GRID_TRY(quote_if_any(blobs, ask.why, "the reason")),
                        .shell = GRID_TRY(shell_settings(visit.request.variables))};
  return change_at_tip(visit, card, action, std::move(blobs));
}

Result<Outcome> answer(Visit& visit, const StartRequest& ask) {
  const rules::Card& card = *visit.world.card(GRID_TRY(visit.card_named(ask.ref)));
  const Stage first = GRID_TRY(rules::stage_to_start_in(visit.world.workspace(), card));
  return answer(visit, MoveRequest{std::to_string(card.id), first});
}

Result<Outcome> answer(Visit& visit, const ApproveRequest& ask) {
  return change_at_tip(visit, GRID_TRY(visit.card_to_answer(ask.ref)),
                       Approve{.commit = ask.commit, .choices = ask.choices});
}

Result<Outcome> answer(Visit& visit, const ChangesRequest& ask) {
  Proposal proposal;
  proposal.action =
      RequestChanges{GRID_TRY(quote_input(proposal.blobs, ask.note, "the note")), ask.choices};
  return visit.change(GRID_TRY(visit.card_to_answer(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const RejectRequest& ask) {
  Proposal proposal;
  proposal.action =
      Reject{ask.keep_branch, GRID_TRY(quote_if_any(proposal.blobs, ask.why, "the reason"))};
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const AnswerRequest& ask) {
  const CardId card = GRID_TRY(visit.card_to_answer(ask.ref));
  Proposal proposal;
  proposal.action = Answer{GRID_TRY(quote_input(proposal.blobs, ask.answer, "the answer"))};
  if (const auto& asked = visit.world.card(card)->checkpoint) {
    // At a task the quotation is a whole report, which the card has already.
    const std::string question = asked->subject == Subject::question
                                     ? spell_out(asked->message, visit.desk.site.read)
                                     : "Task " + std::to_string(asked->task);
    proposal.edit = decision_section(question, ask.answer, "A person");
  }
  return visit.change(card, std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const RetryRequest& ask) {
  const CardId card = GRID_TRY(visit.card_to_answer(ask.ref));
  GRID_TRY(visit.require_settings(visit.world.card(card)->project));
  Proposal proposal;
  proposal.action = Retry{GRID_TRY(quote_if_any(proposal.blobs, ask.hint, "the hint")),
                          GRID_TRY(shell_settings(visit.request.variables))};
  return visit.change(card, std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const StopRequest& ask) {
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), {Stop{ask.grace}});
}

Result<Outcome> answer(Visit& visit, const RespondRequest& ask) {
  const CardId card = GRID_TRY(visit.card_to_answer(ask.ref));
  const auto& checkpoint = visit.world.card(card)->checkpoint;
  if (!checkpoint) {
    return refused("not_waiting", fmt::format("card {} waits for no answer", card),
                   fmt::format("leave its agent a message with `gridctl say {} TEXT`", card));
  }
  const std::string ref = std::to_string(card);
  switch (rules::response_to(*checkpoint, ask.text)) {
    case rules::Response::approve:
      return answer(visit, ApproveRequest{ref});
    case rules::Response::answer:
      return answer(visit, AnswerRequest{ref, ask.text});
    case rules::Response::request_changes:
      return answer(visit, ChangesRequest{ref, ask.text});
    case rules::Response::retry:
      return answer(visit, RetryRequest{ref});
    case rules::Response::retry_with_hint:
      break;
  }
  return answer(visit, RetryRequest{ref, ask.text});
}

}  // namespace grid::actors
