// Projects and settings.

#include <fmt/core.h>

#include "events/text.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

constexpr Stream workspace_stream{StreamKind::workspace};

/// A project's name is a folder's too, and a part of settings keys.
Result<> check_name(const Workspace& workspace, const RegisterProject& action) {
  const std::string& name = action.name;
  if (name.empty() || name.size() > 100 || name != one_line(name) ||
      name.find_first_of("/.") != std::string::npos) {
    return bad_input("bad_name", fmt::format("\"{}\" cannot name a project", shorten(name, 40)),
                     fmt::format("leave out \"/\" and \".\", as in `--name {}`", slug_of(name)));
  }
  const ProjectEntry* holder = workspace.project_named(name);
  if (holder == nullptr || holder->root == action.root) return {};
  return refused("name_taken", fmt::format("the project {} is at {}", name, holder->root),
                 "choose another name with `gridctl init --name NAME`");
}

std::string free_name(const Workspace& workspace, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; workspace.project_named(name) != nullptr; ++number) {
    name = fmt::format("{}-{}", wanted, number);
  }
  return name;
}

ProjectId enter_project(Turn& turn, const RegisterProject& action) {
  const ProjectEntry* known = turn.workspace().project_at(action.root);
  if (known == nullptr) {
    const ProjectId id = turn.workspace().projects.size() + 1;
    const std::string name = free_name(turn.workspace(), action.name);
    turn.emit(workspace_stream, ProjectRegistered{id, name, action.root});
    return id;
  }
  const ProjectId id = known->id;
  if (action.name_is_chosen && known->name != action.name) {
    turn.emit(workspace_stream, ProjectRenamed{id, action.name});
  }
  return id;
}

Result<const Project*> known_project(Turn& turn, ProjectId id) {
  if (const Project* project = turn.project(id)) return project;
  return bad_input("unknown_project", fmt::format("there is no project {}", id));
}

}  // namespace

Result<> handle(Turn& turn, const ConfigureWorkspace& action) {
  if (turn.workspace().settings != action.settings) {
    turn.emit(workspace_stream, WorkspaceConfigured{action.settings});
  }
  return {};
}

Result<> handle(Turn& turn, const RegisterProject& action) {
  if (action.name_is_chosen) GRID_TRY(check_name(turn.workspace(), action));
  const ProjectId id = enter_project(turn, action);
  const Project* project = turn.project(id);
  if (project == nullptr || project->path != action.path) {
    turn.emit({StreamKind::project, id}, ProjectPathSet{action.path});
  }
  return {};
}

Result<> handle(Turn& turn, const ConfigureProject& action) {
  if (GRID_TRY(known_project(turn, action.project))->settings != action.settings) {
    turn.emit({StreamKind::project, action.project}, ProjectConfigured{action.settings});
  }
  return {};
}

Result<> handle(Turn& turn, const TrustFile& action) {
  const ProjectTrusted trusted{action.file, action.digest};
  if (!contains(GRID_TRY(known_project(turn, action.project))->trusted, trusted)) {
    turn.emit({StreamKind::project, action.project}, trusted);
  }
  return {};
}

}  // namespace grid::rules
