#pragma once

#include "cli/syntax/command.hpp"

namespace grid::cli {

/// Whether `word` is meant as a flag. "-" and "- a list item" are not.
bool looks_like_flag(std::string_view word);

/// Sorts `words` into the given flags and operands. Whatever follows "--" is an operand.
Result<Arguments> read_flags(const std::vector<std::string>& words, const std::vector<Flag>& flags);

}  // namespace grid::cli
