#pragma once
// What a test or check command is made of: the scripts and build files that say what it runs.

#include <set>

#include "effects/recognizer/read/diff.hpp"

namespace grid::recognizer {

struct CommandDefinition {
  /// Also those that do not exist yet and would be used if they did.
  std::set<std::string> files;
  /// The names of scripts, by the path of their package.json.
  std::map<std::string, std::set<std::string>> package_scripts;
};

/// Follows the commands as the base defines them.
Result<CommandDefinition> definition_of(const std::vector<std::string>& commands, const Diff& diff);

}  // namespace grid::recognizer
