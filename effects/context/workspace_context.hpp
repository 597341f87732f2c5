#pragma once

#include "effects/context/environment/environments.hpp"
#include "effects/context/waits.hpp"
#include "effects/memory/recall.hpp"
#include "effects/runners/local_job.hpp"
#include "effects/settings/files.hpp"
#include "effects/steps/warm/store.hpp"
#include "events/note.hpp"
#include "rules/state/world.hpp"

namespace grid {

/// What effects know of the workspace that they serve.
struct WorkspaceContext {
  Home home;
  std::string workspace_id;
  Environment environment;  // The daemon's own, which may be any one project's.
  SettingsFiles& settings;
  BlobReader read;
  std::shared_ptr<JobRunner> runner = std::make_shared<LocalRunner>(home.runs());
  std::shared_ptr<Recall> recall = std::make_shared<Recall>();
  std::shared_ptr<Environments> environments = std::make_shared<Environments>(home, environment);
  std::shared_ptr<Waits> waits = std::make_shared<Waits>();
  std::shared_ptr<warm::Store> warm = std::make_shared<warm::Store>(home.warm(), environment);

  /// For the project's code: no credentials of `source` but those in `pass`, and that PATH.
  Environment environment_for(const Environment& source, const std::string& path,
                              const std::vector<std::string>& pass) const;

  git::Repo repo_at(const fs::path& root, const std::string& path, const Settings& project) const;
  git::Repo repo_with(const ProjectEnvironment& source, const std::string& path,
                      const Settings& project) const;
  git::Repo repo_of(const rules::World& world, const rules::Card& card) const;
  git::Repo repo_of(const rules::World& world, ProjectId project) const;

  /// The same, with the user's credentials for forges: for fetching, pushing and their APIs alone.
  /// Fails, with the code "no_environment", if a restart has lost one.
  Result<git::Repo> signed_in(git::Repo repo) const;

  /// Holds the notes and jobs of the card's latest run or step.
  fs::path card_folder(CardId card) const;
  /// Holds what its programs write outside their trees.
  fs::path homes_of(CardId card) const { return home.homes() / std::to_string(card); }
  /// The job of the card's dev server. A note beside it, whose name begins the same, has its
  /// address.
  fs::path server_folder(CardId card) const { return card_folder(card) / "server"; }
  /// Where a role that must not see the code works.
  fs::path looking_folder(CardId card) const {
    return home.worktrees() / (std::to_string(card) + "-look");
  }
  fs::path run_folder(RunId run) const;
  /// The job that is named after one of these folders, or after a place within one.
  JobHandle job_at(const fs::path& folder, const std::string& token) const {
    return runner->job(folder.lexically_relative(home.runs()), token);
  }
  /// The log has all that they hold. One of a later run than `world` knows stays.
  void remove_folders_of_ended_runs(const rules::World& world) const;
  /// The caller who is supervised at `place`, which is one of those folders or a git lock.
  Author author_at(const rules::World& world, const fs::path& place) const;
};

}  // namespace grid
