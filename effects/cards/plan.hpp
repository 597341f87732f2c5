#pragma once
// The planner's part of a grid block. Private to this folder.

#include "effects/cards/field.hpp"
#include "effects/cards/report.hpp"

namespace grid::data {

/// Reads `files`, `tasks`, `must_haves` and `changes_tests`. No check is ever passed over: it is
/// read or refused.
Result<Plan> read_plan(const Field& block);

Result<std::optional<Difficulty>> read_difficulty(const Field& field);

/// `prose`, with a checkbox for each task if it has none.
std::string with_tasks(const std::string& prose, const std::vector<PlannedTask>& tasks);

/// One of the checkpoints that an agent may ask for.
Result<CheckpointKind> read_checkpoint(const Field& field);

}  // namespace grid::data
