#include "replay/repair.hpp"

namespace grid::replay {

Result<Repair> repair(const fs::path&, const Author&, const Outlet&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::replay
