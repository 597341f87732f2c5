// Registering a project.

#include <fmt/core.h>

#include "effects/git/moving.hpp"
#include "effects/git/remote.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/settings/detect_checks.hpp"
#include "effects/settings/monorepo.hpp"
#include "effects/steps/publishing.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "rules/commands/permissions.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// What is only missing, and can be found.
Result<ProjectFacts> detect(const git::Repo& repo, const ProjectFacts& chosen,
                            const ProjectFacts& given) {
  const auto if_any = [](std::string command) -> std::optional<std::string> {
    if (command.empty()) return std::nullopt;
    return command;
  };
  ProjectFacts found;
  const auto in_force = [&](std::optional<std::string> ProjectFacts::*command) {
    return (given.*command).value_or((chosen.*command).value_or((found.*command).value_or("")));
  };
  if (!chosen.base_ref && !given.base_ref) found.base_ref = GRID_TRY(git::detect_base(repo));
  if (!chosen.test_command && !given.test_command)
    found.test_command = if_any(GRID_TRY(detect_tests_of(repo)));
  if (!chosen.setup_command && !given.setup_command) {
    found.setup_command =
        if_any(GRID_TRY(detect_setup_for(repo, in_force(&ProjectFacts::test_command))));
  }
  if (chosen.check_commands) return found;

  auto checks = detect_check_commands({repo.root, in_force(&ProjectFacts::test_command),
                                       in_force(&ProjectFacts::setup_command), repo.environment});
  if (!checks.empty()) found.check_commands = std::move(checks);
  return found;
}

/// If the base has been renamed since it was chosen, the new name counts as given.
ProjectFacts with_renamed_base(RequestContext& context, const git::Repo& repo,
                               const ProjectFacts& chosen, ProjectFacts given) {
  if (given.base_ref || !chosen.base_ref) return given;
  const std::string name = git::new_name_of(repo, *chosen.base_ref);
  if (name.empty()) return given;
  const auto remote = git::find_remote(repo, "", name);
  // A push would make a branch of that name beside the remote's own base.
  const bool pushes =
      uses_a_remote(given.delivery.value_or(chosen.delivery.value_or(Delivery::branch)));
  const bool is_only_here = pushes && remote && git::last_fetched(*remote, name).empty() &&
                            !git::last_fetched(*remote, *chosen.base_ref).empty();
  if (is_only_here) return given;
  context.warn(fmt::format("the base {} is called {} now", *chosen.base_ref, name));
  given.base_ref = name;
  return given;
}

/// What was last in force. The log's own listing masks commands, so those come from its settings.
SettingList logged_settings(const rules::Project& project, const BlobReader& read) {
  const Settings settings = project.settings.value_or(Settings{});
  const auto json_of = [&](const std::optional<Blob>& command) {
    return json_string(command ? read_intact(*command, read).value_or("") : "");
  };
  std::vector<std::string> checks;
  for (const Blob& command : settings.check_commands) checks.push_back(json_of(command));
  const std::map<std::string, std::string> commands{
      {"test_command", json_of(settings.test_command)},
      {"setup_command", json_of(settings.setup_command)},
      {"deploy_command", json_of(settings.deploy_command)},
      {"deliver_instructions", json_of(settings.deliver_instructions)},
      {"dev_server", json_of(settings.dev_server)},
      {"check_commands", "[" + join(checks, ",") + "]"}};
  SettingList list = read_listing(read(project.listing.text));
  for (SettingView& setting : list.settings) {
    if (commands.contains(setting.key)) setting.value = commands.at(setting.key);
  }
  return list;
}

/// `projects.NAME` in the workspace's file must not be left behind by a new name or a copy.
Result<> bring_section(const RequestContext& context, const std::string& name,
                       const std::string& former_name,
                       const std::optional<rules::ProjectEntry>& original) {
  SettingsFiles& settings = context.workspace.settings;
  if (!former_name.empty() && former_name != name)
    GRID_TRY(settings.move_section(former_name, name));
  return original ? settings.copy_section(original->name, name) : Result<>{};
}

}  // namespace

Result<> take_shell(const RequestContext& context, const fs::path& root) {
  if (context.shells_repository() != root) return {};
  return context.workspace.environments->take(root, context.shell());
}

Result<> offer_shell(const RequestContext& context, Kind kind) {
  const fs::path root = context.shells_repository();
  if (context.world.workspace().project_at(root.native()) == nullptr) return {};
  Environments& environments = *context.workspace.environments;
  const Environments::Pointer known = environments.of(root);
  if (known->source == ProjectEnvironment::Source::shell) {
    if (!known->lost.empty()) environments.refill(root, context.shell());
    return {};
  }
  // An earlier release registered it, and its owner may never need `init` or `run` again.
  return kind == Kind::start ? take_shell(context, root) : Result<>{};
}

void recover_settings(const RequestContext& context) {
  const WorkspaceContext& workspace = context.workspace;
  for (const rules::ProjectEntry& entry : context.world.workspace().current_projects()) {
    if (workspace.settings.knows(entry.root)) continue;
    const Result<> recovered = workspace.settings.recover(
        context.place_of(entry.id),
        logged_settings(*context.world.project(entry.id), workspace.read));
    if (!recovered) complain(describe(recovered.error()));
  }
}

Result<ProjectId> enrol(RequestContext& context, const fs::path& root, const std::string& name,
                        const ProjectFacts& given, bool is_init) {
  const std::optional<rules::ProjectEntry> original = GRID_TRY(recognize(context, root, name));
  const rules::ProjectEntry* known = context.world.workspace().project_at(root.native());
  ProjectPlace place = known != nullptr ? context.place_of(known->id)
                                        : ProjectPlace{slug_of(root.filename().native())};
  if (!name.empty()) place.name = name;
  const WorkspaceContext& workspace = context.workspace;
  // From elsewhere, the caller's PATH may be another project's.
  const bool is_there_in_person = context.shells_repository() == root;
  const std::string path = is_there_in_person || known == nullptr
                               ? context.path()
                               : context.world.project(known->id)->path;
  place.repo =
      is_there_in_person
          ? workspace.repo_with(workspace.environments->from_shell(root, context.shell()), path, {})
          : workspace.repo_at(root, path, {});
  GRID_TRY(git::require_commit(place.repo));
  if (given.base_ref) GRID_TRY(git::branch_tip(place.repo, *given.base_ref));

  const std::string former_name = known != nullptr ? known->name : "";
  // A copy must not begin without its gates.
  if (original) GRID_TRY(workspace.settings.copy_project(original->root, root));
  const Result<ProjectFacts> chosen = workspace.settings.chosen(place);
  const bool has_last_good = known != nullptr && context.world.project(known->id)->settings;
  if (!chosen && (is_init || !has_last_good)) return Failure(chosen.error());
  const ProjectFacts detected =
      chosen ? GRID_TRY(detect(place.repo, *chosen, given)) : ProjectFacts{};

  RegisterProject action{root, place.name, !name.empty(), path};
  if (known == nullptr) action.first_commit = git::first_commit(place.repo).value_or("");
  GRID_TRY(context.submit_also(context.author, 0, {action}));
  GRID_TRY(take_shell(context, root));
  const ProjectId project = context.world.workspace().project_at(root.native())->id;
  GRID_TRY(git::exclude_grid_folder(place.repo));
  if (chosen) {
    const ProjectPlace registered = context.place_of(project);
    GRID_TRY(bring_section(context, registered.name, former_name, original));
    GRID_TRY(workspace.settings.remember(
        registered, with_renamed_base(context, place.repo, *chosen, given), detected));
  }
  GRID_TRY(context.require_settings(project));
  return project;
}

Result<fs::path> root_for(const RequestContext& context) {
  if (context.request.project.empty()) return git::find_root(context.request.folder);
  const ProjectId project = GRID_TRY(context.project());
  GRID_TRY(context.require_repository(project));
  return context.world.workspace().project(project).root;
}

Result<ProjectId> new_project(RequestContext& context) {
  GRID_TRY(rules::admit(context.author, rules::Callers::people));
  const fs::path root = GRID_TRY(git::find_root(context.request.folder));
  const std::string& name = context.request.project;
  const rules::ProjectEntry* known = context.project_at(root);
  if (known != nullptr && !name.empty() && known->name != name) {
    return refused("project_exists",
                   fmt::format("{} is the project {} already", root.string(), known->name),
                   "leave out --new-project and --project");
  }
  return enrol(context, root, name, {}, /*is_init=*/false);
}

}  // namespace grid::server
