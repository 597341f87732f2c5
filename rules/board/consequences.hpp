#pragma once

#include "rules/turn.hpp"

namespace grid::rules {

/// Adds all that follows from the events so far: masterplans carry their subcards, triggers fire,
/// and each card goes on. It is one batch, so nobody sees the board between two of these.
void follow_through(Turn& turn);

}  // namespace grid::rules
