#pragma once
// When one webhook is tried again, and when no more. It reads no clock.

#include <chrono>

#include "effects/notify/webhook.hpp"

namespace grid::notify {

class Pacing {
 public:
  using Instant = std::chrono::steady_clock::time_point;
  enum class Verdict {
    settled,  // It was taken, or the webhook was known to be dead.
    try_again,
    has_died,  // The notice is dropped, and a person should be told.
  };

  /// Until the next post, of whichever notice. Zero if that may go now.
  Duration wait(Instant now) const;
  /// Notes what came of a post. `backoff` is the wait after a notice's first miss.
  Verdict note(const std::optional<Miss>& miss, Duration backoff, Instant now);

 private:
  Instant next_post_;
  int misses_ = 0;  // Of the notice at hand.
  bool is_dead_ = false;
};

}  // namespace grid::notify
