#include "rules/commands/consequences.hpp"

#include "rules/commands/firing.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/commands/learning.hpp"
#include "rules/stages/advance.hpp"
#include "rules/stages/family.hpp"
#include "rules/stages/inspection.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

void finish_mission(Decision& decision, const Event& event) {
  const auto* moved = event.as<CardMoved>();
  if (moved == nullptr || moved->resolution != Resolution::done || decision.card().parent != 0)
    return;
  if (decision.card().progress.was_done || moved->from == Stage::inbox) return;
  keep_lessons(decision);
  if (decision.card().mission) follow_with_refinement(decision);
}

/// These may give another subcard its turn.
bool concerns_masterplan(const Event& event) {
  return is_one_of<CardMoved, CheckpointOpened, CheckpointResolved, GapsEscalated, BlockersSet>(
      event);
}

}  // namespace

void add_consequences(Decision& decision) {
  decision.attribute_to_engine();
  std::set<CardId> all;
  for (std::size_t seen = 0; seen < decision.events().size();) {
    std::set<CardId> changed;
    for (; seen < decision.events().size(); ++seen) {
      const DecidedEvent decided = decision.events()[seen];
      if (decided.card == 0) continue;
      changed.insert(decided.card);
      decision.on(decided.card, [&] {
        update_family(decision, decided.event);
        trigger_definitions(decision, decided.event);
        finish_mission(decision, decided.event);
        const CardId parent = decision.card().parent;
        if (parent != 0 && concerns_masterplan(decided.event)) changed.insert(parent);
      });
    }
    for (const CardId card : changed) decision.on(card, [&] { advance(decision); });
    all.merge(changed);
  }
  for (const CardId card : all)
    decision.on(card, [&] { write(decision, decision.further_text(card)); });
}

Result<> handle(Decision& decision, const Proceed& /*action*/) {
  advance(decision);
  return {};
}

}  // namespace grid::rules
