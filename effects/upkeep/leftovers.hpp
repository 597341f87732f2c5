#pragma once
// A log that was repaired, or restored from a backup, gives out numbers of cards and runs that were
// given out before. These keep the new bearers of a number from what the lost ones have left.

#include "effects/context/effect_context.hpp"

namespace grid {

/// Ends the runs that `kept` does not know, and moves their folders and all card files to `aside`.
/// Last, the damaged log changes places with the repaired one, which is `aside`/log.
Result<> set_leftovers_aside(const Home& home, const rules::World& kept, const fs::path& aside);

/// For a card's first step: any refs under its number move to earlier/<intent>/. It then finds the
/// name of that branch taken, and that worktree another's, which it moves aside.
Result<> start_afresh(const EffectContext& context);

}  // namespace grid
