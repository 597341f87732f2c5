#pragma once
// What one file, or the calling shell, sets: checked against the table of keys.

#include <set>

#include "effects/settings/keys.hpp"
#include "events/schema/rpc.hpp"

namespace grid::settings {

struct Entry {
  const Key* key = nullptr;
  Value value;
  std::string source;  // A file, a variable or "default".
  std::size_t line = 0;

  bool operator==(const Entry&) const = default;
};

using Layer = std::map<Path, Entry>;

enum class FileKind {
  workspace,
  project,
  claude,  // Only its `grid` section counts, and that may use camelCase.
};

struct Reading {
  Layer top;
  std::map<std::string, Layer> projects;
  std::set<std::string> accounts;
  std::set<std::string> runners;
  std::vector<std::string> warnings;
};

/// `file` is what messages call it; empty leaves out the place.
Result<Reading> read_settings(std::string_view bytes, const std::string& file, FileKind kind);

/// Checks a change to the workspace's file, apart from all else that the file holds. What would
/// only warn in a file is an error here.
Result<> check_change(const Node& root);

Result<Layer> read_variables(const std::vector<Variable>& variables);

}  // namespace grid::settings
