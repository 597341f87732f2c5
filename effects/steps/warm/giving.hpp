#pragma once
// Giving a tree what an earlier set-up made, in place of running one.

#include "effects/steps/warm/target.hpp"

namespace grid::warm {

enum class Gift {
  given,
  no_entry,
  unfit,  // There is one, but not for this tree's files or this sandbox's home.
};

/// Unless it is `given`, the tree is as it was.
Result<Gift> give(const EffectContext& context, const Target& target, const std::stop_token& stop);

/// Removes what a daemon that died at it has left in the tree.
Result<> undo_unfinished_gift(const EffectContext& context, const fs::path& folder);

}  // namespace grid::warm
