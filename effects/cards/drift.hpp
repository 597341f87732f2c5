#pragma once

#include <string>
#include <vector>

namespace grid {

/// The lines that a card's plan and tasks have lost ("- ") or gained ("+ ") between two of its
/// texts. Ticking a box is no drift.
std::vector<std::string> plan_drift(std::string_view approved, std::string_view present);

}  // namespace grid
