#include "replay/fold.hpp"

namespace grid::replay {

Result<rules::World> fold(const store::Log& log) {
  rules::World world;
  GRID_TRY(log.scan(0, [&](const Record& record) {
    world = evolve(std::move(world), record);
    return true;
  }));
  return world;
}

}  // namespace grid::replay
