// What a person does to a card's branch.

#include <fmt/core.h>

#include "rules/card/acts.hpp"
#include "rules/commands.hpp"

namespace grid::rules {

Result<> handle(Turn& turn, const SyncBranch& /*action*/) {
  const Card& card = turn.card();
  if (!card.tree || !card.is_on_its_way() || card.works_on_base()) {
    return refused("no_branch",
                   fmt::format("card {} has no branch that is being worked on", card.id),
                   "see those that have with `gridctl branch list`");
  }
  if (card.stage > Stage::review) {
    return refused("approved",
                   fmt::format("the work of card {} has been approved as it is", card.id),
                   fmt::format("take it back first: `gridctl card move {} doing`", card.id));
  }
  // A gate opens again by itself, for the new commit. Behind any other checkpoint the merge waits.
  const auto& open = card.checkpoint;
  if (open && open->kind != CheckpointKind::failure &&
      (open->subject == Subject::plan || open->subject == Subject::work)) {
    settle(turn, Settlement::superseded);
  }
  turn.emit(SyncRequested{});
  return {};
}

Result<> handle(Turn& turn, const RecordBranch& action) {
  if (action.pull_request && action.pull_request != turn.card().pull_request) {
    GRID_TRY(refuse_while_delivering(turn.card()));
    turn.emit(PullRequestSeen{*action.pull_request});
  }
  if (!action.removed.empty() && action.removed == turn.card().kept_branch) {
    turn.emit(BranchRemoved{action.removed});
  }
  return {};
}

}  // namespace grid::rules
