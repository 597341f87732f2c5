#pragma once
// If a write fails while RocksDB 7.8 has a flush queued, that flush is never run, and its recovery
// waits for it for good. Later writes then hang or fail, however well the disk is by then.

#include <condition_variable>
#include <mutex>

namespace grid::store {

/// Tells that from a disk which is still failing. Thread-safe.
class StallWatch {
 public:
  /// For a write that follows a failed one.
  void begin_retry();
  void end_write(bool has_succeeded);

  /// Blocks until a retry is under way, or has failed since the last look.
  void await_retry();
  /// Whether three looks have found retries getting nowhere on a disk that takes other writes.
  bool look(bool disk_is_well);

 private:
  std::mutex mutex_;
  std::condition_variable retried_;
  bool is_retrying_ = false;
  bool has_retried_ = false;  // Since the last look.
  int strikes_ = 0;
};

}  // namespace grid::store
