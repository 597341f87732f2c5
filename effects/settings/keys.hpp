#pragma once
// The table of keys. Reading, checking, defaults, trust, listing and setting all follow from it.

#include <map>

#include "effects/settings/files.hpp"
#include "effects/settings/value.hpp"

namespace grid::settings {

/// A key's name, split at its dots.
using Path = std::vector<std::string>;

/// Where a key may be set. Each admits the places of those above it too, `shell` aside.
enum class Reach {
  shell,              // Only by its variable.
  workspace,          // The top level of the workspace's file.
  workspace_project,  // Under projects.NAME there.
  trusted,            // Any file; one that git tracks must be trusted first.
  anywhere,
};

/// All that keys are stored into.
struct Resolved {
  WorkspaceSettings workspace;
  std::map<std::string, AgentAccount> accounts;
  std::map<std::string, TypeSettings> card_types;
  std::map<std::string, RunnerSettings> runners;
  Settings project;
  ProjectCommands commands;
  ShellSettings shell;
  WebhookSettings webhook;
};

using Store = void (*)(Resolved& into, const Path& path, const Value& value);

struct Key {
  std::string name;  // "*" stands for a name that the user chooses.
  Type type;
  Value fallback;
  Reach reach = Reach::trusted;
  Store store = nullptr;
  std::string variable;  // Of the calling shell.
  Store store_variable = nullptr;
  Path pattern;  // `name`, split.
};

const std::vector<Key>& all_keys();

/// nullptr if there is none.
const Key* find_key(const Path& path);
/// The keys that an object at `path` may hold, at any depth.
std::vector<const Key*> keys_below(const Path& path);

/// The table's spelling of `name` within `parent`, whatever its letter case and stray spaces.
/// A name that the user chooses stays as it is, unless it is a type's.
std::string usual_spelling(const Path& parent, std::string_view name);
/// The keys that `path` could be a slip for, as a hint. Empty if none is near.
std::string suggest_key(const Path& path);

Path path_of(std::string_view name);
/// For messages.
std::string quotable_key(const Path& path);

}  // namespace grid::settings
