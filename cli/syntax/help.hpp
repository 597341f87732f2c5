#pragma once

#include "cli/render/style.hpp"
#include "cli/syntax/command.hpp"

namespace grid::cli {

/// Whether help shows what a working day needs, or everything.
enum class Extent { daily, all };

/// "-m NOTE", "--timeout SECONDS"
std::string shortest_form(const Flag& flag);
/// "gridctl card move REF STAGE [flags]"
std::string usage_of(const Command& command);

/// The page for a command, for a group, or with an empty name for all of gridctl.
Result<std::string> help_page(std::string_view name, Style style, Extent extent = Extent::all);

}  // namespace grid::cli
