// Projects, settings, and the upkeep of the log.

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/commands/handlers.hpp"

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

ProjectId enter_project(Decision& decision, const RegisterProject& action) {
  const ProjectEntry* known = decision.workspace().project_at(action.root);
  if (known == nullptr) {
    const ProjectId id = decision.workspace().projects.size() + 1;
    const std::string name = free_name(decision.workspace(), action.name);
    decision.emit(workspace_stream, ProjectRegistered{id, name, action.root});
    return id;
  }
  const ProjectId id = known->id;
  if (action.name_is_chosen && known->name != action.name) {
    decision.emit(workspace_stream, ProjectRenamed{id, action.name});
  }
  return id;
}

}  // namespace

Result<> handle(Decision& decision, const ConfigureWorkspace& action) {
  const Workspace& known = decision.workspace();
  if (known.settings != action.settings || known.listing.digest != action.listing.digest) {
    decision.emit(workspace_stream, WorkspaceConfigured{action.settings, action.listing});
  }
  return {};
}

Result<> handle(Decision& decision, const RegisterProject& action) {
  if (action.name_is_chosen) GRID_TRY(check_name(decision.workspace(), action));
  const ProjectId id = enter_project(decision, action);
  const Project* project = decision.project(id);
  if (project == nullptr || project->path != action.path) {
    decision.emit({StreamKind::project, id}, ProjectPathSet{action.path});
  }
  return {};
}

Result<> handle(Decision& decision, const ConfigureProject& action) {
  const Project& known = *GRID_TRY(decision.known_project(action.project));
  if (known.settings != action.settings || known.listing.digest != action.listing.digest) {
    decision.emit({StreamKind::project, action.project},
                  ProjectConfigured{action.settings, action.listing});
  }
  return {};
}

Result<> handle(Decision& decision, const Redact& action) {
  for (const CardId id : action.cards) {
    // A live run has the text in its prompt, and would bring it back with its transcript.
    const Card* card = decision.card(id);
    if (card == nullptr || !card->is_busy()) continue;
    return refused("card_busy", fmt::format("card {} holds that text and is being worked on", id),
                   fmt::format("stop it first: `gridctl stop {}`", id));
  }
  decision.emit(workspace_stream, action.redaction);
  return {};
}

Result<> handle(Decision& decision, const RecordRepair& action) {
  decision.emit(workspace_stream, action.repair);
  return {};
}

Result<> handle(Decision& decision, const TrustFile& action) {
  const ProjectTrusted trusted{action.file, action.digest};
  if (!contains(GRID_TRY(decision.known_project(action.project))->trusted, trusted)) {
    decision.emit({StreamKind::project, action.project}, trusted);
  }
  return {};
}

Result<> handle(Decision& decision, const ResetBudget& action) {
  if (action.project != 0) GRID_TRY(decision.known_project(action.project));
  decision.emit(workspace_stream, BudgetReset{action.project});
  return {};
}

Result<> handle(Decision& decision, const MarkDigest& action) {
  decision.emit(workspace_stream, action.read);
  return {};
}

}  // namespace grid::rules
