#include "rules/next.hpp"

#include "rules/commands/outcomes/liveness.hpp"
#include "rules/stages/advance.hpp"

namespace grid::rules {

Wanted next(const World& world, CardId id) {
  Decision decision(world, id, world.time());
  const Card& card = decision.card();
  if (card.run)
    return WatchRun{card.run->intent.run, card.stopping, next_look(decision),
                    decision.run().launched, decision.run().quiet};
  if (card.step) return PerformStep{card.step->intent.step, card.stopping};
  if (card.schedule.cadence != Cadence::none && !card.is_deleted()) {
    const auto& armed = card.firings.armed;
    const auto& settings = world.workspace().settings;
    const bool is_armed =
        armed && (settings ? armed->zone == settings->time_zone : armed->zone.empty());
    return AwaitSlot{is_armed ? armed->next : Time{}};
  }

  const Due what = due(decision);
  if (goes_on(what)) return ProceedAt{};
  const auto* hold = std::get_if<Hold>(&what);
  if (hold == nullptr) return {};
  if (hold->until == Time{}) return AwaitRoom{};
  return ProceedAt{hold->until};
}

bool depends_on(const World& world, const Card& card, CardId other) {
  if (card.parent == other || contains(card.blocked_by, other) || contains(card.subcards, other))
    return true;
  if (card.attempt_of == other || contains(card.progress.contest.attempts, other)) return true;
  if (card.parent != 0) {
    const Card& master = *world.card(card.parent);
    if (contains(card.is_project_branch() ? master.subcards : master.project_branches, other))
      return true;
  }
  // A blocker that is a subcard lands with its masterplan.
  const auto lands_with_it = [&](CardId blocker) {
    return world.peek(blocker)->branch_card() == other;
  };
  return card.checkpoint && card.checkpoint->subject == Subject::unlanded &&
         std::any_of(card.blocked_by.begin(), card.blocked_by.end(), lands_with_it);
}

bool has_links(const Card& card) {
  return card.parent != 0 || !card.blocked_by.empty() || !card.subcards.empty();
}

}  // namespace grid::rules
