#pragma once
// A card's walk: given its state, what is due.

#include "rules/turn.hpp"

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

/// Nothing is due while the card is busy, waits for a person, or rests in Inbox or Closed.
using Due = std::variant<std::monostate, Hold, Event, Elsewhere>;

inline bool is_nothing(const Due& due) {
  return std::holds_alternative<std::monostate>(due);
}

Due due(Turn& turn);

/// Emits what is due until the card is busy or waits.
void advance(Turn& turn);

/// The first step of a run of `role`: the worktree, the run itself, or what stands in its way.
Due admit(Turn& turn, Role role);

/// The step that makes the worktree fit, where no run is about to follow.
Due admit_tree(Turn& turn);

/// For a card whose work has been approved: its next step towards being delivered, if there is one.
Due deliver(Turn& turn);

/// In a guided card, the first step that is not done; 0 if there is none.
std::uint32_t open_step(const Card& card);

StepStarted next_step(const Card& card, StepKind kind);

}  // namespace grid::rules
