#pragma once

#include "cli/console.hpp"
#include "cli/exit.hpp"

namespace grid::cli {

/// Carries out one command line, given without the program's name.
Exit run_gridctl(const std::vector<std::string>& words, Console& console);

}  // namespace grid::cli
