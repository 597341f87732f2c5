#include "effects/context/whereabouts.hpp"

#include <fmt/core.h>

#include "effects/git/moving.hpp"
#include "effects/git/parts/layout.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// Each workspace has its own.
fs::path project_mark_in(const WorkspaceContext& workspace, const fs::path& root) {
  return git::git_folder_of(root) / ("grid-project-" + workspace.workspace_id);
}

/// A log that was restored gives a number out again, so that alone would not do.
std::string project_mark_of(const rules::ProjectEntry& project) {
  return fmt::format("{} {}", project.id, project.first_commit);
}

Failure repository_is_lost(const rules::ProjectEntry& project, std::string message) {
  return failed("no_repository", std::move(message),
                fmt::format("if it has moved, run `gridctl project move {0} PATH`; if it is gone "
                            "for good, `gridctl project remove {0}`",
                            shell_quoted(project.name)));
}

}  // namespace

bool is_marked_as(const WorkspaceContext& workspace, const rules::ProjectEntry& project,
                  const fs::path& root) {
  return git::line_in(project_mark_in(workspace, root)) == project_mark_of(project);
}

bool has_history_of(const rules::ProjectEntry& project, const git::Repo& repo) {
  return project.first_commit.empty() || git::has_commit(repo, project.first_commit);
}

Result<> require_repository(const WorkspaceContext& workspace, const rules::World& world,
                            ProjectId project) {
  const rules::ProjectEntry& entry = world.workspace().project(project);
  const std::string& name = entry.name;
  if (entry.is_removed) {
    return refused("project_removed", fmt::format("the project {} has been removed", name),
                   "see the others with `gridctl project list`");
  }
  if (!entry.has_a_folder())
    return repository_is_lost(entry, fmt::format("another repository has the folder of {}", name));
  if (git::find_root(entry.root).value_or("") != entry.root) {
    return repository_is_lost(
        entry, fmt::format("the repository of {} is no longer at {}", name, entry.root));
  }
  if (is_marked_as(workspace, entry, entry.root)) return {};
  if (!has_history_of(entry, workspace.repo_of(world, project))) {
    return repository_is_lost(
        entry, fmt::format("{} now holds another repository than that of {}", entry.root, name));
  }
  // One that cannot be written is asked each time.
  std::ignore = replace_file(project_mark_in(workspace, entry.root), project_mark_of(entry) + "\n");
  return {};
}

}  // namespace grid
