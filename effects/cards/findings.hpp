#pragma once
// The reviewer's part of a grid block. Private to this folder.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

Result<std::vector<ReportedFinding>> read_findings(const Field& field);

}  // namespace grid::data
