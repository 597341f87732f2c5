#include "rules/board/consequences.hpp"

#include "rules/board/family.hpp"
#include "rules/board/firing.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/due.hpp"
#include "rules/mission/inspection.hpp"
#include "rules/mission/learning.hpp"

namespace grid::rules {
namespace {

void conclude(Turn& turn, const Event& event) {
  const auto* moved = event.as<CardMoved>();
  if (moved == nullptr || moved->resolution != Resolution::done || turn.card().parent != 0) return;
  keep_lessons(turn);
  if (turn.card().mission) follow_with_refinement(turn);
}

/// These may give another subcard its turn.
bool concerns_masterplan(const Event& event) {
  return is_one_of<CardMoved, CheckpointOpened, CheckpointResolved, GapsEscalated, BlockersSet>(
      event);
}

}  // namespace

void follow_through(Turn& turn) {
  turn.hand_to_engine();
  std::set<CardId> all;
  for (std::size_t seen = 0; seen < turn.events().size();) {
    std::set<CardId> changed;
    for (; seen < turn.events().size(); ++seen) {
      const Decided decided = turn.events()[seen];
      if (decided.card == 0) continue;
      changed.insert(decided.card);
      turn.on(decided.card, [&] {
        keep_family_together(turn, decided.event);
        set_off_definitions(turn, decided.event);
        conclude(turn, decided.event);
        const CardId parent = turn.card().parent;
        if (parent != 0 && concerns_masterplan(decided.event)) changed.insert(parent);
      });
    }
    for (const CardId card : changed) turn.on(card, [&] { advance(turn); });
    all.merge(changed);
  }
  for (const CardId card : all) turn.on(card, [&] { write(turn, turn.further_text(card)); });
}

}  // namespace grid::rules
