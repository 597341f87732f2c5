#pragma once

#include "cli/syntax/command.hpp"

namespace grid::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

/// A line with --help becomes an invocation of `help`, and --version one of `version`.
Result<Invocation> parse_command_line(const std::vector<std::string>& words);

/// Whether a line that could not be parsed wants its error as JSON.
bool mentions_json(const std::vector<std::string>& words);

}  // namespace grid::cli
