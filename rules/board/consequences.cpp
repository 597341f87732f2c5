#include "rules/board/consequences.hpp"

#include "rules/board/family.hpp"
#include "rules/board/firing.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/due.hpp"

namespace grid::rules {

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
      });
    }
    for (const CardId card : changed) turn.on(card, [&] { advance(turn); });
    all.merge(changed);
  }
  for (const CardId card : all) turn.on(card, [&] { write(turn, turn.further_text(card)); });
}

}  // namespace grid::rules
