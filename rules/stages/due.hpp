#pragma once
// What a rule can find to be due for a card.

#include "rules/state/decision.hpp"

namespace grid::rules {

/// The card could go on, but for this.
struct Hold {
  std::string reason;
  Time until{};  // No time means until other cards or the settings change.
};

/// Events that are due on other cards of its family.
struct Elsewhere {
  std::vector<std::pair<CardId, Event>> events;
};

class Decision;

/// A rule whose events belong together, such as those that file cards.
using Transition = void (*)(Decision&);

/// Nothing is due while the card is busy, waits for a person, or rests in Inbox or Closed.
using Due = std::variant<std::monostate, Hold, Event, Elsewhere, Transition>;

/// Whether there is something to emit.
inline bool goes_on(const Due& due) {
  return !std::holds_alternative<std::monostate>(due) && !std::holds_alternative<Hold>(due);
}

inline bool is_nothing(const Due& due) {
  return std::holds_alternative<std::monostate>(due);
}

}  // namespace grid::rules
