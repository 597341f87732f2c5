#include "rules/next.hpp"

#include "rules/card/due.hpp"
#include "rules/card/liveness.hpp"

namespace grid::rules {

Wanted next(const World& world, CardId id) {
  Turn turn(world, id, world.time());
  const Card& card = turn.card();
  if (card.run)
    return WatchRun{card.run->intent.run, card.stopping, next_look(turn), turn.run().launched,
                    turn.run().quiet};
  if (card.step) return PerformStep{card.step->intent.step, card.stopping};

  const Due what = due(turn);
  if (std::holds_alternative<Event>(what)) return ProceedAt{};
  const auto* hold = std::get_if<Hold>(&what);
  if (hold == nullptr) return {};
  if (hold->until == Time{}) return AwaitRoom{};
  return ProceedAt{hold->until};
}

}  // namespace grid::rules
