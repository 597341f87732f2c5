#pragma once
// Which cards are merged and tested together, and how a red batch is bisected.

#include <vector>

#include "rules/state/world.hpp"

namespace grid::rules {

inline constexpr std::size_t largest_batch = 32;

/// Whether the card's step merges its work into a branch.
bool is_merging(const Card& card);

/// For two such cards with one target: whether one run of the tests speaks for both.
bool may_share_a_batch(const Card& first, const Card& other);

/// How long a batch waits for the next card that is on its way to the same branch. None if there
/// is none, or if waiting would save no run of the tests.
Duration patience_for_company(const World& world, const Card& first);

/// The cards of a batch stand in a row, each on top of the last, and land from the front.
class Bisection {
 public:
  explicit Bisection(std::size_t cards) : cards_(cards), red_(cards + 1) {}

  /// How many of the first cards to test and land next. 0 when it is over.
  std::size_t next() const {
    if (red_ == landed_ + 1) return 0;
    return red_ > cards_ ? cards_ : (landed_ + red_) / 2;
  }
  void land(std::size_t count) { landed_ = count; }
  void fail(std::size_t count) { red_ = count; }

  /// Once it is over, the card after these is the guilty one, and the rest have to queue again.
  std::size_t landed() const { return landed_; }

 private:
  std::size_t cards_;
  std::size_t landed_ = 0;
  std::size_t red_;  // The fewest that are known to fail.
};

}  // namespace grid::rules
