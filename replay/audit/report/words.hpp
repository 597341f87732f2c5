#pragma once
// Grid's terms, put for a reader who has never used it.

#include "events/schema/record.hpp"

namespace grid::replay::audit {

/// "Ada Lovelace", "Grid" or "An agent".
std::string name_in_words(const Author& author);
/// With the address and login that identify a person.
std::string identity_in_words(const Author& author);

std::string_view in_words(Role role);
std::string_view in_words(Ending ending);
std::string_view in_words(Purpose purpose);
std::string_view in_words(Status status);

struct Step {
  std::string words;
  std::vector<Note> notes;
};

/// Nothing for what the report shows elsewhere, and for the engine's housekeeping.
std::optional<Step> step_in_history(const Record& record);

}  // namespace grid::replay::audit
