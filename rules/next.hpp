#pragma once

#include "rules/state/world.hpp"

namespace grid::rules {

/// The card's live run should be going, and be watched.
struct WatchRun {
  RunId run = 0;
  bool stop = false;
  Time look_at{};  // When to say how it is doing.
  bool launched = false;
  bool quiet = false;  // Any sign of life is reported before then.

  bool operator==(const WatchRun&) const = default;
};

/// The card's step should be under way.
struct PerformStep {
  std::uint32_t step = 0;
  bool stop = false;
};

/// Proceed should be sent at this time, or at once if it has passed.
struct ProceedAt {
  Time at{};
};

/// Ask again when other cards or the settings have changed.
struct AwaitRoom {};

/// KeepSchedule should be sent for this slot when it comes, or at once if there is none.
struct AwaitSlot {
  Time slot{};
};

using Wanted = std::variant<std::monostate, WatchRun, PerformStep, ProceedAt, AwaitRoom, AwaitSlot>;

/// What should be happening for a card. It looks at state alone, never at the latest event, so a
/// daemon that has just replayed the log recovers by calling it.
Wanted next(const World& world, CardId id);

/// Whether what is wanted for `card` may change with the state of `other`.
bool depends_on(const World& world, const Card& card, CardId other);
/// Whether there is any such card.
bool has_links(const Card& card);

}  // namespace grid::rules
