#pragma once
// Cards that are ready together are merged in a row, each on top of the last, and the end of the
// row is tested. Each candidate belongs to its own card's step, so a batch needs no record of its
// own: after a crash a card finds that it has landed, or that its row is gone.

#include "effects/context/effect_context.hpp"

namespace grid {

struct QueuedMerge {
  EffectContext context;
  std::stop_token stop;
};

/// Proposes EndStep for each, in their order. Blocks.
std::vector<Proposal> merge_batch(std::vector<QueuedMerge> merges);

}  // namespace grid
