#pragma once
// Settings files: reading them in layers, and changing them.

#include <memory>

#include "effects/agents/agent.hpp"
#include "effects/git/inspect.hpp"
#include "effects/settings/listing.hpp"
#include "effects/settings/webhook.hpp"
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
  std::vector<std::string> notices;  // Of files that are gone, and still count.
};

/// What `init` puts into a project's settings. What is unset stays as it is.
struct ProjectFacts {
  std::optional<std::string> base_ref;
  std::optional<std::string> test_command;
  std::optional<std::string> setup_command;
  std::optional<Delivery> delivery;
  std::optional<std::vector<std::string>> check_commands;
};

/// Where the workspace keeps what belongs to the project at `root`, whatever that is called.
fs::path project_folder(const Home& home, const fs::path& root);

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
  /// The same, for any but this machine.
  Result<RunnerSettings> runner(const std::string& name);
  /// The same. Empty if the type has none.
  Result<std::string> type_prompt(const std::string& type);
  /// The same.
  Result<WebhookSettings> webhook();

  /// Who git would commit as there; empty if it would refuse.
  git::Identity identity(const git::Repo& repo);

  /// Every key with its value and source. Without a project, those of the workspace.
  Result<SettingList> list(const std::optional<ProjectPlace>& place,
                           const std::vector<Variable>& variables);

  // The rest keep all else that a file holds, and never write to a broken one.

  /// Checks the key and the value first. `value` is JSON, or plain text where the key takes text.
  /// A key of the workspace goes to its file, and so does any other without a project. If null
  /// takes a key out of a trusted file, the new digest is returned for the caller to record.
  Result<std::optional<ProjectTrusted>> set(const std::optional<ProjectPlace>& place,
                                            const std::string& key, const std::string& value);
  /// Adds one plain value, or those of a JSON list, to the list that is in force.
  Result<> add(const std::optional<ProjectPlace>& place, const std::string& key,
               const std::string& value);
  /// What was only `detected` gives way to any file of the project.
  Result<> remember(const ProjectPlace& place, const ProjectFacts& given,
                    const ProjectFacts& detected);

  /// Puts the checkout's files in force as they are now, and drops the settings of any that is
  /// gone. Returns those that git tracks.
  Result<std::vector<ProjectTrusted>> accept_files(const ProjectPlace& place);

  /// Whether the workspace keeps anything for it. If not, `recover` what the log says was in force.
  bool knows(const fs::path& root) const;
  Result<> recover(const ProjectPlace& place, const SettingList& logged);
  /// Gives the project at one root the settings that the workspace keeps for that at another.
  Result<> copy_project(const fs::path& from, const fs::path& to);
  /// Gives `projects.TO` in the workspace's file the keys of `projects.FROM` that it lacks.
  Result<> copy_section(const std::string& from, const std::string& to);
  /// The same, and removes the old one.
  Result<> move_section(const std::string& from, const std::string& to);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace grid
