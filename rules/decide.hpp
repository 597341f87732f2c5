#pragma once

#include "rules/state/decision.hpp"

namespace grid::rules {

/// Raise it whenever `decide` may answer differently than it did in a release.
inline constexpr std::uint32_t version = 10;

/// All rules. Pure: the same arguments give the same answer.
Result<DecisionResult> decide(const World& world, const Command& command, const Author& author);

}  // namespace grid::rules
