#pragma once

#include <atomic>

#include "actors/services.hpp"

namespace grid::actors {

/// The running actors, as threads that may block see them. Thread-safe. It lives as long as the
/// process: the daemon is made to survive being killed, so it has no other way of ending.
class Engine {
 public:
  explicit Engine(const Services& services);
  ~Engine();

  /// Takes up every card where the log has left it.
  void begin() const;

  /// All that is durable by now, and so all that has been acknowledged. It waits for no actor.
  rules::World look() const;
  Result<Accepted> submit(Submit command) const;
  Result<News> await_news(const AwaitNews& wish) const;
  /// Ends every such wait now, and all later ones at once, with the error of `require_serving`.
  void stop_serving();
  Result<> require_serving() const;

 private:
  struct System;
  std::unique_ptr<System> system_;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace grid::actors
