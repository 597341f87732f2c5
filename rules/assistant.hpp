#pragma once
// A person's own assistant, which calls through MCP. It counts as an agent, but has no card.

#include "rules/turn.hpp"

namespace grid::rules {

bool is_an_assistant(const Author& author);

/// Its refusal for all but reading, filing cards and starting missions.
Failure not_for_assistants(std::string message);

/// Refuses a card that would get past a gate which a person would otherwise keep.
Result<> keep_gates(Turn& turn, const FileCard& filing);

}  // namespace grid::rules
