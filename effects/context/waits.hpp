#pragma once
// What holds a card up while the log shows it at work. Only the live daemon knows: most of these
// waits are too short to be worth an event, and a full disk could not take one.

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "effects/runners/job.hpp"
#include "events/support/error.hpp"
#include "rules/state/card.hpp"

namespace grid {

struct Wait {
  std::string activity;  // "waiting for ..."
  std::string problem;   // Set if only a person can end it, and says how.
  /// For one that changes or ends unseen by whoever noted it: the activity, or nothing. Quick.
  std::function<std::string()> ask;
};

/// `holding` names something on the full disk.
Wait wait_for_room(const std::string& holding);
/// After the log has refused a write with that error.
Wait wait_for_log(const Error& error);
enum class TestRuns { one_at_a_time, side_by_side };
/// For a started job of the card's step, which must outlive the wait.
Wait wait_for_turn(const rules::Card& card, TestRuns tests, const Job& job);
/// Likewise, for any job.
Wait wait_for_runner(const Job& job);

/// Thread-safe. It is always held by a shared_ptr.
class Waits : public std::enable_shared_from_this<Waits> {
 public:
  /// The wait ends with its last copy.
  using Noted = std::shared_ptr<void>;

  [[nodiscard]] Noted note(CardId card, Wait wait);
  /// The latest that lasts.
  std::optional<Wait> of(CardId card) const;

 private:
  mutable std::mutex mutex_;
  std::multimap<CardId, Wait> waits_;
};

}  // namespace grid
