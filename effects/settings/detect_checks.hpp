#pragma once
// The linters and type checkers that a project declares.

#include "effects/process/command.hpp"

namespace grid {

struct CheckedProject {
  fs::path root;
  std::string test_command;
  std::string setup_command;
  Environment environment;  // That its commands get.
};

/// Only those that rewrite no file, and whose programs are installed or come with set-up. To learn
/// that it may start Python or cargo, but none of the project's code.
std::vector<std::string> detect_check_commands(const CheckedProject& project);

}  // namespace grid
