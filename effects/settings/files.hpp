#pragma once
// Settings files: reading them in layers, and changing them.

#include <memory>

#include "effects/agents/agent.hpp"
#include "effects/git/inspect.hpp"
#include "effects/settings/listing.hpp"
#include "events/home.hpp"
#include "events/schema/rpc.hpp"

namespace grid {

struct ProjectPlace {
  std::string name;
  git::Repo repo;  // Its environment's PATH is where agents are looked for.
  std::vector<ProjectTrusted> trusted;
};

template <class T>
struct Loaded {
  T settings;
  std::vector<std::string> warnings;  // Unknown keys, and keys that wait for `config trust`.
};

/// A command may hold a secret, so the log keeps it as a text that can be erased.
struct ProjectCommands {
  std::string test;
  std::string setup;
  std::string deploy;
  std::string deliver_instructions;
  std::string dev_server;
  std::vector<std::string> checks;
};

struct ProjectSettings {
  Settings rest;  // Names no command.
  ProjectCommands commands;
  ListingText listing;
};

/// What `init` puts into a project's settings. What is unset stays as it is.
struct ProjectFacts {
  std::optional<std::string> base_ref;
  std::optional<std::string> test_command;
  std::optional<std::string> setup_command;
  std::optional<Delivery> delivery;
  std::optional<std::vector<std::string>> check_commands;
};

/// The GRID_* variables of a calling shell. A bad value is an error that names the variable.
Result<ShellSettings> shell_settings(const std::vector<Variable>& variables);

/// Thread-safe. Every call sees the files as they are now, and is quick while they are unchanged.
/// A broken file is an error that gives its path and line; the caller keeps the last good settings.
class SettingsFiles {
 public:
  /// `user_home` holds .claude/settings.json.
  SettingsFiles(Home home, const fs::path& user_home);
  ~SettingsFiles();

  /// With no accounts in the file, there are two: "claude" and "codex".
  Result<Loaded<WorkspaceSettings>> workspace();
  /// What is in force outside any project.
  Result<ListingText> workspace_listing();
  /// All layers of files. Its warnings do not repeat the workspace's.
  Result<Loaded<ProjectSettings>> project(const ProjectPlace& place);
  /// Which of these some layer in force sets, be it to nothing.
  Result<ProjectFacts> chosen(const ProjectPlace& place);
  /// From the last good reading of the workspace's file, if it is broken now.
  Result<AgentAccount> account(const std::string& name);
  /// The same. Empty if the type has none.
  Result<std::string> type_prompt(const std::string& type);
  /// The same. Empty if there is none. It is a secret: never log or show it.
  Result<std::string> webhook();

  /// Who git would commit as there; empty if it would refuse.
  git::Identity identity(const git::Repo& repo);

  /// Every key with its value and source. Without a project, those of the workspace.
  Result<SettingList> list(const std::optional<ProjectPlace>& place,
                           const std::vector<Variable>& variables);

  // These two keep all else that a file holds, and never write to a broken one. If the file was
  // trusted they return its new content's digest, for the caller to record.

  /// Checks the key and the value first. `value` is JSON, or plain text where the key takes text.
  /// A key of the workspace goes to its file, and so does any other without a project.
  Result<std::optional<ProjectTrusted>> set(const std::optional<ProjectPlace>& place,
                                            const std::string& key, const std::string& value);
  /// To the project's file. If git tracks that, what was only `detected` goes to `projects.NAME`
  /// in the workspace's file, so that the user's checkout stays clean.
  Result<std::optional<ProjectTrusted>> remember(const ProjectPlace& place,
                                                 const ProjectFacts& given,
                                                 const ProjectFacts& detected);

  /// For each account that has no `sandbox` key yet. Returns their names.
  Result<std::vector<std::string>> choose_sandbox(Sandbox sandbox);

  /// The project's settings files that git tracks, as they are now.
  Result<std::vector<ProjectTrusted>> tracked_files(const ProjectPlace& place);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace grid
