#include "rules/queries/blockers_work.hpp"

namespace grid::rules {

std::vector<BlockersWork> work_of_blockers(const World& world, const Card& card) {
  std::vector<BlockersWork> found;
  if (card.parent != 0) return found;
  for (const CardId id : card.blocked_by) {
    const Card& blocker = *world.card(id);
    const Card& head = carrier_of(world, blocker);
    const auto& delivered = blocker.progress.delivered;
    const auto& approval = blocker.progress.approval;
    if (blocker.resolution != Resolution::done || !approval || approval->commit.empty() ||
        blocker.is_attempt() || blocker.project != card.project ||
        head.settings().base_ref != card.settings().base_ref) {
      continue;
    }
    const bool is_pending = may_land(head) || (head.is_active() && !head.progress.landed);
    const bool is_a_part = blocker.is_part() && delivered;
    found.push_back({head.id, is_a_part ? delivered->landed : approval->commit,
                     is_pending ? head.branch() : ""});
  }
  return found;
}

}  // namespace grid::rules
