#pragma once

#include "events/error.hpp"

namespace grid::cli {

/// A place in the log.
using Moment = std::variant<Seq, Time>;

/// An event's number, RFC 3339, a local date with or without a time, or "2h ago".
Result<Moment> parse_moment(std::string_view typed, Time now);

}  // namespace grid::cli
