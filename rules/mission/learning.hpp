#pragma once

#include "rules/turn.hpp"

namespace grid::rules {

/// The card in hand has closed as done: its family's lessons become the project's learnings.
void keep_lessons(Turn& turn);

}  // namespace grid::rules
