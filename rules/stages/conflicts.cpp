#include "rules/stages/conflicts.hpp"

#include <fmt/core.h>

#include "rules/stages/blockers.hpp"
#include "rules/stages/stopping.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

/// Each costs a run and no repair, so they need a bound of their own.
constexpr std::uint32_t most_free_conflicts = 5;

/// Empty if they do not clash.
std::string shared_conflict(const Card& one, const Card& other) {
  if (one.project != other.project || one.settings().base_ref != other.settings().base_ref)
    return {};
  for (const std::string& file : one.progress.conflict->files) {
    if (contains(other.progress.conflict->files, file)) return file;
  }
  return {};
}

/// One that is held up by other cards may be held up by the very card that would wait for it.
bool keeps_its_turn(Decision& decision, const Card& earlier, const Card& waiter) {
  if (earlier.checkpoint) {
    const bool is_at_its_gate = earlier.checkpoint->subject == Subject::work &&
                                earlier.checkpoint->kind != CheckpointKind::failure;
    return is_at_its_gate && earlier.progress.conflict->attended &&
           waiter.progress.conflict->attended;
  }
  if (earlier.is_busy()) return !earlier.is_in(StepKind::follow);
  const Card& head = *decision.card(earlier.head());
  if (earlier.is_part() && !earlier.progress.waves.released) return false;
  if (head.progress.is_queued || is_told_to_stop(head) || earlier.spans_projects()) return false;
  return decision.on(
      earlier.id, [&] { return open_blockers(decision).empty() && open_parts(decision).empty(); });
}

}  // namespace

void take_conflict(Decision& decision, const EndStep& ended) {
  const Card& card = decision.card();
  if (card.progress.withholds_repairs || card.progress.conflicts >= most_free_conflicts)
    return repair(decision, {.role = Role::executor, .message = ended.detail, .merge_base = true});
  ConflictFound found{ended.conflicts, ended.conflicts_with,
                      card.progress.approval && card.progress.approval->by_person};
  std::erase(found.cards, card.id);
  decision.emit(std::move(found));
  sync_approved_work(decision, "its conflict is to be resolved");
}

std::optional<Hold> hold_for_earlier_conflicts(Decision& decision) {
  const Card& card = decision.card();
  if (!card.progress.conflict) return std::nullopt;
  for (const CardId id : decision.ledger().conflicting) {
    if (id == card.id) break;
    const Card& earlier = *decision.card(id);
    const std::string file = shared_conflict(card, earlier);
    if (!file.empty() && keeps_its_turn(decision, earlier, card))
      return Hold{fmt::format("waiting for card {} to resolve its conflict in {}", id, file)};
  }
  return std::nullopt;
}

}  // namespace grid::rules
