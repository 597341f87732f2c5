#pragma once
// The `lessons_learned` of a grid block. Private to this folder.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

/// What cannot be read is passed over: no lesson is worth a repair.
std::vector<ReportedLesson> read_lessons(const Field& field);

}  // namespace grid::data
