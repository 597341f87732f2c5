#pragma once

#include <string>

#include "events/schema/common.hpp"

namespace grid::test {

/// Thrown by a check, and ends the simulation.
struct Violation {
  std::string promise;  // Failures are grouped by it.
  std::string detail;
};

inline void expect(bool holds, const char* promise, CardId card, const char* otherwise) {
  if (holds) return;
  throw Violation{promise, (card == 0 ? "" : "card " + std::to_string(card) + ": ") + otherwise};
}

namespace promise {
inline constexpr const char* nothing_lost = "no acknowledged event is lost";
inline constexpr const char* only_once = "no effect happens twice";
inline constexpr const char* same_state = "replay gives the same state";
inline constexpr const char* gates = "no gate is passed unapproved";
inline constexpr const char* evidence = "nothing lands without evidence or a recorded excuse";
inline constexpr const char* budget = "no run starts over budget";
inline constexpr const char* one_run = "a card has one live run";
inline constexpr const char* way_on = "every open card runs, is queued or waits for a reason";
inline constexpr const char* no_failure = "nothing fails unprovoked";
}  // namespace promise

}  // namespace grid::test
