#pragma once
// Missions before they start, side by side, and cleared away.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

inline constexpr std::string_view no_missions_yet =
    "This project has no mission yet. Start one with: gridctl daemon \"GOAL\"\n";

std::string render_preview(const Preview& preview, const Layout& layout);
/// A line for each; those that need a person come first.
std::string render_mission_list(std::vector<MissionView> missions, Style style, Time now);
std::string render_cleaned(const Cleaned& cleaned, bool is_dry_run);

}  // namespace grid::cli
