#include "rules/assistant.hpp"

#include <fmt/core.h>

#include "rules/card/types.hpp"

namespace grid::rules {

bool is_an_assistant(const Author& author) {
  return author.kind == AuthorKind::agent && author.door == Door::mcp && author.card == 0;
}

Failure not_for_assistants(std::string message) {
  return refused("agent_not_allowed", std::move(message), "ask a person to do that with gridctl");
}

Result<> keep_gates(Turn& turn, const FileCard& filing) {
  if (filing.is_autonomous || filing.plan)
    return not_for_assistants("an assistant's card is planned and approved like any other");
  if (const Card* master = turn.neighbour(filing.changes.parent.value_or(0))) {
    if (master->stage == Stage::inbox && !filing.start) return {};
    return not_for_assistants(
        "an assistant may only add a subcard to a masterplan in Inbox, and it starts with that");
  }
  // A mission's type follows from its route.
  if (filing.is_mission || filing.changes.type.empty()) return {};
  const CardType type = GRID_TRY(find_type(turn.workspace(), filing.changes.type));
  if (type.asks && contains(type.stages, Stage::prepare) && contains(type.stages, Stage::review))
    return {};
  return not_for_assistants(
      fmt::format("the type {} skips a gate, so an assistant may not choose it", type.name));
}

}  // namespace grid::rules
