#pragma once
// A masterplan's part of a grid block.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

/// A report from which `parse_report` reads the files, tasks and checks of this mapping.
std::string report_of_plan(const Value& subcard);

/// In the order given, but for blockers, which go before what they block.
Result<std::vector<ReportedSubcard>> read_subcards(const Field& field);

}  // namespace grid::data
