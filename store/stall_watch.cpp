#include "store/stall_watch.hpp"

#include <utility>

namespace grid::store {

void StallWatch::begin_retry() {
  const std::lock_guard lock(mutex_);
  is_retrying_ = true;
  has_retried_ = true;
  retried_.notify_all();
}

void StallWatch::end_write(bool has_succeeded) {
  const std::lock_guard lock(mutex_);
  is_retrying_ = false;
  if (!has_succeeded) return;
  has_retried_ = false;
  strikes_ = 0;
}

void StallWatch::await_retry() {
  std::unique_lock lock(mutex_);
  retried_.wait(lock, [this] { return has_retried_; });
}

bool StallWatch::look(bool disk_is_well) {
  constexpr int enough = 3;
  const std::lock_guard lock(mutex_);
  if (std::exchange(has_retried_, is_retrying_)) ++strikes_;
  if (!disk_is_well) strikes_ = 0;
  return strikes_ >= enough;
}

}  // namespace grid::store
