#pragma once

#include "cli/context.hpp"

namespace grid::cli {

/// For a card that has just been given a cadence or a trigger, which fire only while a daemon runs.
void warn_unless_enabled(Context& context);

}  // namespace grid::cli
