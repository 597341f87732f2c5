#pragma once
// Money is whole micro-dollars inside, and dollars wherever people or other programs see it.

#include "events/schema/common.hpp"

namespace grid {

/// The highest limit that a person can set, in dollars.
inline constexpr double highest_limit = 1'000'000;

double dollars_of(Money money);
/// To the nearest micro-dollar. The caller has checked its range.
Money from_dollars(double dollars);
/// The same, but a tiny limit does not round to 0, which is none.
Money limit_from_dollars(double dollars);
/// All of `text` as a number from 0 to `most`, with or without a dollar sign.
std::optional<double> read_dollars(std::string_view text, double most);

}  // namespace grid
