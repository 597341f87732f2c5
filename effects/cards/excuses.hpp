#pragma once
// An executor's reasons for leaving gaps, and a verifier's answer to them. Private to this folder.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

/// A list of {gap, reason}, or a mapping of gap to reason.
Result<std::vector<ReportedExcuse>> read_excuses(const Field& field);

/// A list of gaps by name.
Result<std::vector<GapName>> read_accepted(const Field& field);

}  // namespace grid::data
