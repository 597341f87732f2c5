#pragma once
// State as bytes that only this very build has to be able to read.

#include "rules/world.hpp"

namespace grid::replay {

std::string freeze(const rules::Commons& commons);
std::string freeze(const rules::Card& card);

/// These throw if the bytes are not of that kind.
rules::Commons thaw_commons(std::string_view bytes);
rules::Card thaw_card(std::string_view bytes);

}  // namespace grid::replay
