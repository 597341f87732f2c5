#pragma once
// The one comment that a card keeps on its issue. Private to this folder.

#include "effects/intake/tracker.hpp"

namespace grid::intake {

/// Writes those that no longer say how their card stands.
Result<> show_progress(const Tracker& tracker);

}  // namespace grid::intake
