#pragma once
// JSON from another program. No shape is taken on trust.

#include <nlohmann/json.hpp>

#include "events/support/error.hpp"

namespace grid {

using Json = nlohmann::json;

/// A discarded value if it is no JSON. What lies so deep that copying it could overflow the stack
/// is read as null, and broken characters do not spoil the rest.
Json parse_json_line(std::string_view line);

/// Each gives null, empty or 0 for a member that is missing or of another type.
const Json& member(const Json& object, const char* key);
const Json::array_t& list_in(const Json& object, const char* key);
std::string_view text_in(const Json& object, const char* key);
std::uint64_t count_in(const Json& object, const char* key);
/// Of a number of dollars.
std::optional<Money> money_in(const Json& object, const char* key);

/// On one line. What is not UTF-8 is replaced.
std::string json_line(const Json& value);

}  // namespace grid
