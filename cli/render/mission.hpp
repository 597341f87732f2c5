#pragma once
// How far a mission has come: its waves, subcards and tasks as a tree, and what it has cost.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// All of it: its state, progress, cost and estimate, the tree, and what it waits for.
std::string render_mission(const MissionView& mission, const Layout& layout, Time now);

/// What stands below the live feed: at most `rows` lines, each narrower than the layout, with no
/// line end after the last. Where room is short, what is not under way is folded first.
std::string render_panel(const MissionView& mission, const Layout& layout, std::size_t rows,
                         Time now);

/// Its blocks, commits and tests, once it is closed: a box, or in a pipe one line.
std::string render_closing(const MissionView& mission, const Layout& layout);

}  // namespace grid::cli
