#pragma once
// For a job on a pseudo-terminal.

#include "effects/platform/program.hpp"

namespace grid {

/// grid-supervisor foreground PROGRAM...
inline constexpr std::string_view foreground_mode = "foreground";

/// `program`, changed to take control of the terminal on its standard input, without which it would
/// not hear of a new size. A sandbox starts a session of its own, so this goes inside it.
Program in_the_foreground(Program program);

/// That mode. Returns the program's status.
int run_in_the_foreground(const std::vector<std::string>& command);

/// Blocks until the other end is closed.
void await_hang_up(int terminal);

}  // namespace grid
