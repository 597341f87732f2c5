#pragma once

#include "cli/render/table.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// A mission's waves, subcards and tasks, in as much detail as `rows` lines hold. `spinner` marks
/// what is under way.
std::vector<Line> task_tree(const MissionView& mission, std::size_t rows, std::string_view spinner);

}  // namespace grid::cli
