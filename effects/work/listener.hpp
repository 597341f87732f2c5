#pragma once
// Those who show the log to the outside, each on a thread of its own, and decide nothing.

#include <functional>

#include "events/error.hpp"
#include "rules/world.hpp"

namespace grid {

class Listener {
 public:
  virtual ~Listener() = default;

  /// These records were committed, and made that world. Quick.
  virtual void hear(const rules::World& world, const std::vector<Record>& records) = 0;
};

/// What a listener's thread needs of the log. Every call blocks.
class LogAccess {
 public:
  virtual ~LogAccess() = default;

  /// Returns whether to go on.
  using Visitor = std::function<Result<bool>(const Record&)>;

  /// The records after `after`, in order: all of them, or those about some cards.
  virtual Result<> scan(Seq after, const Visitor& visit) = 0;
  virtual Result<> scan_cards(const std::vector<CardId>& cards, Seq after,
                              const Visitor& visit) = 0;
  /// Records a warning on the card, in the engine's own words.
  virtual void warn(CardId card, const std::string& message) = 0;
};

}  // namespace grid
