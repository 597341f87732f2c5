#pragma once

#include <absl/time/time.h>

#include "events/support/error.hpp"

namespace grid {

/// By a name such as Europe/Riga, in any letter case. An empty name is the machine's zone.
Result<absl::TimeZone> find_zone(std::string_view name);

}  // namespace grid
