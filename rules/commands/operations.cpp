// Effects that a request asks for, beside any run or step. What they are about waits for them.

#include <fmt/core.h>

#include "rules/commands/handlers.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/takeover.hpp"
#include "rules/policy/unwanted.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

Result<> require_idle_checkout(Decision& decision, ProjectId project) {
  const CardId holder = decision.ledger().checkout_holder(project);
  if (holder == 0) return {};
  return refused(
      "checkout_busy",
      fmt::format("card {} works in your checkout, so the changes there may be its own", holder),
      "wait for it, or leave out `--commit before`");
}

/// False if it has a pull request that only approved work may go into.
Result<bool> is_offered_by_hand(const Card& card) {
  GRID_TRY(refuse_while_delivering(card));
  if (!card.delivers_itself()) {
    return refused("is_a_subcard", "a subcard's work leaves with its masterplan's",
                   fmt::format("run `gridctl branch pr {}`", card.parent));
  }
  if (card.progress.awaits_forge) return false;
  GRID_TRY(require_fit_to_leave(card));
  return true;
}

Result<bool> is_called_for(Decision& decision, const OperationStarted& intent) {
  if (is_done_by_its_request(intent.kind) || intent.kind == OperationKind::tidy_refs) return true;
  if (intent.kind == OperationKind::commit_checkout) {
    GRID_TRY(require_idle_checkout(decision, intent.project));
    return true;
  }
  const Card* card = decision.card(intent.card);
  if (card == nullptr) return no_such_card(intent.card);
  if (intent.kind == OperationKind::open_pull_request) return is_offered_by_hand(*card);
  if (intent.kind == OperationKind::commit_task) return card->is_being_executed();
  if (intent.kind == OperationKind::take_over) {
    GRID_TRY(permit_takeover(decision.workspace(), *card));
    return true;
  }
  if (intent.kind == OperationKind::discard_work)
    return may_lose_its_work(*card, *decision.card(card->head()));
  return card->stage == Stage::closed && !card->tree && !card->kept_branch.empty();
}

void record_results(Decision& decision, const EndOperation& action) {
  if (action.pull_request && action.pull_request != decision.card().pull_request)
    decision.emit(PullRequestSeen{*action.pull_request});
  if (!action.removed.empty()) decision.emit(BranchRemoved{action.removed});
  // A run that has ended meanwhile has saved all of its work, this included.
  if (decision.card().is_being_executed()) notice_tip(decision, action.commit);
}

}  // namespace

Result<> handle(Decision& decision, const StartOperation& action) {
  if (GRID_TRY(is_called_for(decision, action.intent)))
    decision.emit({StreamKind::workspace}, action.intent);
  return {};
}

Result<> handle(Decision& decision, const EndOperation& action) {
  const Operation* open = decision.workspace().operation(action.ended.operation);
  if (open == nullptr) return {};
  const CardId card = open->intent.card;
  decision.emit({StreamKind::workspace}, action.ended);
  if (card != 0) record_results(decision, action);
  return {};
}

}  // namespace grid::rules
