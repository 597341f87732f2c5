#include "effects/context/environment/environments.hpp"

#include <algorithm>

#include "effects/context/environment/record.hpp"
#include "effects/context/environment/variables.hpp"
#include "effects/process/environment.hpp"
#include "effects/settings/files.hpp"

namespace grid {
namespace {

using Source = ProjectEnvironment::Source;

void fill_in(ProjectEnvironment& project, const std::string& name, const std::string& value) {
  project.variables.try_emplace(name, value);
  project.lost.erase(name);
}

void refill_from(ProjectEnvironment& project, const Environment& shell) {
  const auto agrees = [&](const auto& kept) {
    const auto& [name, value] = kept;
    return is_of_the_terminal(name) || (shell.contains(name) && shell.at(name) == value);
  };
  if (!std::all_of(project.variables.begin(), project.variables.end(), agrees)) return;
  for (const auto& [name, value] : shell) {
    if (project.lost.contains(name)) fill_in(project, name, value);
  }
}

/// The login that the project's shell was part of may have ended, and its ssh-agent with it.
void renew_terminal(ProjectEnvironment& project, const Environment& daemon) {
  for (const auto& [name, value] : daemon) {
    if (!is_of_the_terminal(name) || looks_like_credential("", value)) continue;
    const std::string kept = value_of(project.variables, name);
    const bool is_stale = kept.starts_with('/') && !is_there(kept);
    const bool is_lost =
        project.lost.contains(name) && project.lost.at(name) == ProjectEnvironment::Loss::other;
    if (!is_stale && !is_lost) continue;
    project.variables.erase(name);
    fill_in(project, name, value);
  }
}

/// Which secrets it needs is unknown, so it is taken to have lost those that the daemon has.
ProjectEnvironment users_part_of(const fs::path& root, const Environment& daemon) {
  ProjectEnvironment project{root, Source::nowhere, {}, without_secrets(root, daemon).lost};
  std::erase_if(project.lost, [](const auto& lost) {
    return lost.second != ProjectEnvironment::Loss::credential;
  });
  for (const auto& [name, value] : daemon) {
    if (is_of_the_user(name) || is_of_the_terminal(name)) fill_in(project, name, value);
  }
  return project;
}

}  // namespace

bool Environments::daemon_is_of_another_project(const fs::path& root) const {
  const fs::path& repository = origin_.repository;
  return !repository.empty() && repository != root && is_there(project_folder(home_, repository));
}

ProjectEnvironment Environments::load(const fs::path& root) const {
  std::optional<ProjectEnvironment> kept = read_record(home_, root);
  if (!kept) {
    if (daemon_is_of_another_project(root)) return users_part_of(root, daemon_);
    return {root, Source::daemon, daemon_};
  }
  // Work goes on before any request arrives, and the gridctl that started the daemon is the first.
  if (origin_.repository == root) refill_from(*kept, daemon_);
  return std::move(*kept);
}

ProjectEnvironment Environments::with_daemons(ProjectEnvironment own) const {
  renew_terminal(own, daemon_);
  if (origin_.is_on_purpose && !daemon_is_of_another_project(own.root)) {
    for (const auto& [name, value] : daemon_) fill_in(own, name, value);
  }
  // git refuses to run when one of the settings that it is told to count is missing.
  for (const auto& [name, loss] : own.lost) {
    if (name.starts_with("GIT_CONFIG_")) own.variables.erase("GIT_CONFIG_COUNT");
  }
  return own;
}

Environments::Known& Environments::known(const fs::path& root) {
  Known& known = known_[root];
  if (!known.whole) {
    known.own = load(root);
    known.whole = std::make_shared<const ProjectEnvironment>(with_daemons(known.own));
  }
  return known;
}

Environments::Pointer Environments::of(const fs::path& root) {
  const std::lock_guard lock(mutex_);
  return known(root).whole;
}

ProjectEnvironment Environments::from_shell(const fs::path& root, const Environment& shell) const {
  return with_daemons({root, Source::shell, without_shells_own(shell)});
}

Result<> Environments::take(const fs::path& root, const Environment& shell) {
  const Environment variables = without_shells_own(shell);
  const std::lock_guard lock(mutex_);
  GRID_TRY(write_record(home_, without_secrets(root, variables)));
  known_[root] = {{root, Source::shell, variables},
                  std::make_shared<const ProjectEnvironment>(from_shell(root, shell))};
  return {};
}

void Environments::refill(const fs::path& root, const Environment& shell) {
  const std::lock_guard lock(mutex_);
  Known& project = known(root);
  const std::size_t lost_before = project.own.lost.size();
  if (project.own.source == Source::shell) refill_from(project.own, shell);
  if (project.own.lost.size() == lost_before) return;
  project.whole = std::make_shared<const ProjectEnvironment>(with_daemons(project.own));
}

Result<> Environments::copy(const fs::path& from, const fs::path& to) {
  const std::lock_guard lock(mutex_);
  std::optional<ProjectEnvironment> kept = read_record(home_, from);
  if (!kept) return {};
  ProjectEnvironment own = known(from).own;
  kept->root = to;
  own.root = to;
  GRID_TRY(write_record(home_, *kept));
  known_[to] = {own, std::make_shared<const ProjectEnvironment>(with_daemons(own))};
  return {};
}

void Environments::forget(const fs::path& root) {
  const std::lock_guard lock(mutex_);
  known_.erase(root);
}

}  // namespace grid
