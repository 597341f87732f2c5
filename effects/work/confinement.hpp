#pragma once
// Putting a card's programs in the sandbox, where that is on.

#include "effects/work/bench.hpp"

namespace grid {

/// One that judges the work is also kept to the code of its own tree.
Result<Program> confine_agent(const Bench& bench, const AgentAccount& account, Access access,
                              Program program);

/// For the project's own commands, which run what the card's agents wrote. They may also write to
/// the folder `reports`, if there is one.
Result<Program> confine_code(const Bench& bench, Program program, const fs::path& reports);
Sandbox sandbox_for_code(const Bench& bench);

}  // namespace grid
