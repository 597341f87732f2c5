// What a person does to a card's branch.

#include <fmt/core.h>

#include "rules/commands/handlers.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

/// A plan for gaps, which is shown in Doing, is asked about only once.
bool is_at_a_gate(const Card& card) {
  const auto& open = card.checkpoint;
  if (!open || open->kind == CheckpointKind::failure) return false;
  return open->subject == Subject::work ||
         (open->subject == Subject::plan && card.stage == Stage::prepare);
}

bool is_stuck_at_delivery(const Card& card) {
  const Progress& progress = card.progress;
  return card.checkpoint && card.checkpoint->kind == CheckpointKind::conflict && !card.is_busy() &&
         progress.approval && !progress.delivered && !progress.awaits_forge;
}

}  // namespace

Result<> handle(Decision& decision, const SyncBranch& /*action*/) {
  const Card& card = decision.card();
  if (!card.tree || !card.is_active() || card.works_on_base()) {
    return refused("no_branch",
                   fmt::format("card {} has no branch that is being worked on", card.id),
                   "see those that have with `gridctl branch list`");
  }
  if (is_stuck_at_delivery(card)) {
    sync_approved_work(decision, "its base is to be merged in");
    return {};
  }
  if (card.stage > Stage::review) {
    return refused("approved",
                   fmt::format("the work of card {} has been approved as it is", card.id),
                   fmt::format("take it back first: `gridctl card move {} doing`", card.id));
  }
  // A gate opens again by itself, for the new commit. Behind any other checkpoint the merge waits.
  if (is_at_a_gate(card)) settle(decision, Settlement::superseded);
  decision.emit(SyncRequested{});
  return {};
}

}  // namespace grid::rules
