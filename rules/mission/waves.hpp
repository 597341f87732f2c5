#pragma once
// Whose turn it is among a masterplan's subcards.

#include "rules/card/due.hpp"

namespace grid::rules {

/// Of each subcard of the card in hand: one more than its latest blocker's.
std::map<CardId, std::uint32_t> waves_of(Turn& turn);
/// Of the subcard in hand.
std::uint32_t wave_of(Turn& turn);

/// For a masterplan in Doing: the end of a wave, or the subcards that may start. Else nothing.
Due run_waves(Turn& turn);

}  // namespace grid::rules
