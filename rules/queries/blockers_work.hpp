#pragma once
// The finished work that a card builds on because it waited for it.

#include "rules/state/world.hpp"

namespace grid::rules {

struct BlockersWork {
  CardId lands_with = 0;  // The blocker, or its masterplan.
  std::string commit;
  std::string branch;  // That holds it. Empty once it has landed, as far as the log knows.
};

/// Of those that are done for the same base. A subcard builds on its masterplan's branch alone.
std::vector<BlockersWork> work_of_blockers(const World& world, const Card& card);

}  // namespace grid::rules
