#pragma once
// Grid's terms, put for a reader who has never used it.

#include "events/schema/record.hpp"

namespace grid::replay::audit {

/// "Ada Lovelace", "Grid" or "An agent".
std::string name_in_words(const Author& author);
/// With the address and login that identify a person.
std::string identity_in_words(const Author& author);

std::string_view in_words(Status status);
/// What became of a finding.
std::string_view in_words(Choice choice);

}  // namespace grid::replay::audit
