#pragma once
// What a test command is made of: the scripts and build files that say what it runs.

#include <set>

#include "effects/recognizer/read/diff.hpp"

namespace grid::recognizer {

struct TestDefinition {
  /// Also those that do not exist yet and would be used if they did.
  std::set<std::string> files;
  /// The names of scripts, by the path of their package.json.
  std::map<std::string, std::set<std::string>> package_scripts;
};

/// Follows the command as the base defines it. With no command, it is what would be detected.
Result<TestDefinition> definition_of(std::string_view command, const Diff& diff);

}  // namespace grid::recognizer
