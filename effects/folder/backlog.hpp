#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "events/support/value.hpp"

namespace grid {

/// The cards whose files are still to be compared with them. A card is due at once, unless it keeps
/// changing faster than anyone could read: then it is due once in each `spell`, since writing its
/// file takes several times as long as recording the change. Thread-safe.
class Backlog {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  static constexpr Duration spell{500};
  static constexpr int turns_per_spell = 8;

  /// Returns whether `first` may have come forward.
  bool add(CardId card, Instant now);
  /// Up to `most` of those that are due, the newest first.
  std::vector<CardId> take(std::size_t most, Instant now);
  /// When the next is due: at the clock's start if one is now, and at its end if there is none.
  Instant first() const;

 private:
  void begin_spell(Instant now);

  mutable std::mutex mutex_;
  std::set<CardId, std::greater<>> due_;
  std::set<CardId, std::greater<>> deferred_;  // Until the spell ends.
  std::map<CardId, int> turns_;                // In this spell.
  Instant spell_end_;
};

}  // namespace grid
