#pragma once

#include "effects/work/site.hpp"

namespace grid {

/// Writes the card's file if it is missing or behind. Text that someone else has put there is
/// first kept beside it.
Result<> write_card_file(const Site& site, const rules::World& world, const rules::Card& card);

}  // namespace grid
