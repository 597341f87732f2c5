#pragma once
// The cards that wait to be delivered to one branch, and when the next batch of them starts.

#include <chrono>
#include <deque>
#include <map>

#include "rules/stages/merge_queue.hpp"

namespace grid::actors {

class MergeQueue {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// `world` shows the card in its step.
  void add(const rules::World& world, CardId card, Instant now);
  /// For one that waits or is being delivered. `tip` is where it has left the branch, if it has.
  void remove(CardId card, const std::string& tip = {});

  /// The cards to deliver now, as one. None while a batch is under way, or is still gathering.
  std::vector<CardId> take_batch(Instant now);
  /// When that ends.
  Instant gathers_until() const { return gathers_until_; }

 private:
  struct Entry {
    std::shared_ptr<const rules::Card> card;
    Instant since;
  };

  std::deque<Entry> waiting_;
  std::vector<CardId> batch_;
  Instant gathers_until_;
  std::string tip_;  // As far as deliveries have shown.
};

}  // namespace grid::actors
