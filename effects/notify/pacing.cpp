#include "effects/notify/pacing.hpp"

#include <algorithm>

namespace grid::notify {
namespace {

constexpr int most_attempts = 4;
constexpr Duration longest_backoff = std::chrono::seconds(30);

}  // namespace

Duration Pacing::wait(Instant now) const {
  return std::max(std::chrono::ceil<Duration>(next_post_ - now), Duration{});
}

Pacing::Verdict Pacing::note(const std::optional<Miss>& miss, Duration backoff, Instant now) {
  if (!miss) {
    *this = {};
    return Verdict::settled;
  }
  next_post_ = now + miss->retry_after;
  // One that is known to be dead gets a single try, or every notice would queue behind its retries.
  if (is_dead_) return Verdict::settled;
  if (!miss->may_pass || ++misses_ == most_attempts) {
    is_dead_ = true;
    return Verdict::has_died;
  }
  const Duration doubled = std::min(backoff * (1 << (misses_ - 1)), longest_backoff);
  next_post_ = std::max(next_post_, now + doubled);
  return Verdict::try_again;
}

}  // namespace grid::notify
