#pragma once
// A masterplan's part of a grid block. Private to this folder.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

/// In the order given, but for blockers, which go before what they block.
Result<std::vector<ReportedSubcard>> read_subcards(const Field& field);

}  // namespace grid::data
