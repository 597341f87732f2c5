#pragma once
// What a goal asks for, as far as its words tell.

#include "events/schema/mission.hpp"

namespace grid::rules {

struct Triage {
  Complexity complexity = Complexity::medium;
  Route route = Route::flow;
  std::string reason;  // It quotes only the word lists, never the goal.
  bool is_risky = false;
  Hazard hazard = Hazard::none;
  bool is_new = false;  // It asks for something to be built, and reports no defect.
  bool names_files = false;
  bool wants_plan = false;  // "plan this"
  bool is_as_is = false;    // "as-is", "skip upscale"
};

Triage triage(std::string_view goal);

/// Whether a goal or a plan says that something is to be done which cannot be taken back.
Hazard hazard_in(std::string_view text);
/// "destroys data"
std::string_view describe(Hazard hazard);

Difficulty difficulty_of(Complexity complexity);

}  // namespace grid::rules
