#include "effects/process/supervisor/shares.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "effects/process/child.hpp"

namespace grid {

Result<bool> Shares::collect() {
  const std::size_t wanted = std::min(turn_.shares, turn_.capacity);
  for (std::size_t share = 0; share < turn_.capacity && held_.size() < wanted; ++share) {
    if (held_.contains(share)) continue;
    const std::string suffix = share == 0 ? "" : "." + std::to_string(share);
    Fd lock = GRID_TRY(open_file(turn_.file.string() + suffix, O_RDWR | O_CREAT));
    // On a disk without locks nobody waits.
    if (take_lock(lock.get(), LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
      held_.emplace(share, std::move(lock));
  }
  return held_.size() == wanted;
}

}  // namespace grid
