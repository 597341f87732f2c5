#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "effects/process/job.hpp"
#include "effects/process/linux.hpp"

namespace grid {

/// Waits for the output of any number of jobs, on one thread. Thread-safe.
class OutputWatch {
 public:
  using Bell = std::function<void()>;

  OutputWatch() = default;
  OutputWatch(const OutputWatch&) = delete;
  OutputWatch& operator=(const OutputWatch&) = delete;
  ~OutputWatch();

  /// Rings once, when the started job next writes anything or ends. A later bell takes the place of
  /// one that is still waiting. False if the system has no watches left.
  bool ring_at_output(const Job& job, const Bell& bell);
  /// Drops the job's bell.
  void forget(const Job& job);

 private:
  struct Waiting {
    fs::path folder;
    Bell bell;
  };

  bool begin_listening();
  void listen();
  std::vector<Bell> take_due_bells();

  std::mutex mutex_;
  Fd watches_;
  std::map<int, Waiting> waiting_;
  os::Pipe farewell_;  // Closing it ends the listener.
  std::thread listener_;
};

}  // namespace grid
