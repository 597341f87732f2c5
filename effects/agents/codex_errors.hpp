#pragma once
// codex says what went wrong in words alone.

#include "effects/agents/reader.hpp"

namespace grid {

/// The HTTP status that the message names, or 0.
std::uint64_t codex_http_status(std::string_view message);

/// A usage limit's time is local, and on the day of `today` unless it names another.
Conclusion codex_failure(std::string_view message, Time today);

}  // namespace grid
