#include <fmt/core.h>

#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "rules/policy/types.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

std::optional<ProjectPlace> place_if_any(const RequestContext& context,
                                         std::optional<ProjectId> project) {
  if (!project) return std::nullopt;
  return context.place_of(*project);
}

SettingList list_from_log(const RequestContext& context, std::optional<ProjectId> project) {
  const Listing& listing =
      project ? context.world.project(*project)->listing : context.world.workspace().listing;
  return read_listing(context.read(listing.text));
}

Result<Outcome> list(RequestContext& context, std::optional<ProjectId> project) {
  if (!context.is_present()) return list_from_log(context, project);
  GRID_TRY(context.read_workspace_settings());
  if (project) GRID_TRY(context.read_project_settings(*project));
  return GRID_TRY(
      context.workspace.settings.list(place_if_any(context, project), context.request.variables));
}

Result<> trust(RequestContext& context, ProjectId project, const ProjectTrusted& file) {
  return context.submit_also(context.author, 0, {TrustFile{project, file.file, file.digest}});
}

Result<> require_free_name(const rules::Workspace& known, const std::string& key) {
  const std::vector<std::string_view> path = split(key, '.');
  if (path.size() != 3 || (path[0] != "accounts" && path[0] != "card_types")) {
    return bad_input("bad_settings", "only an account or a card type can be created",
                     "give it a name without dots");
  }
  const std::string name(path[1]);
  const bool is_an_account = path[0] == "accounts";
  if (is_an_account ? known.account(name) == nullptr : !rules::find_type(known, name)) return {};
  return refused(
      "name_taken",
      fmt::format("there is {} \"{}\" already", is_an_account ? "an account" : "a type", name),
      "choose another name, or change that one");
}

/// As JSON.
Result<std::string> default_account_in(const RequestContext& context) {
  const SettingList all = GRID_TRY(context.workspace.settings.list(std::nullopt, {}));
  for (const SettingView& setting : all.settings) {
    if (setting.key == "default_account") return setting.value;
  }
  return "";
}

/// Unless it is named, the default is the first by name, and a new account must not start paying.
Result<> create_group(RequestContext& context, const ConfigSetRequest& ask) {
  GRID_TRY(require_free_name(context.world.workspace(), ask.key));
  SettingsFiles& settings = context.workspace.settings;
  const std::string before = GRID_TRY(default_account_in(context));
  GRID_TRY(settings.set(std::nullopt, ask.key, ask.value));
  if (GRID_TRY(default_account_in(context)) == before) return {};
  const Loaded<WorkspaceSettings> after = GRID_TRY(settings.workspace());
  for (const Account& account : after.settings.accounts) {
    if (json_string(account.name) == before)
      GRID_TRY(settings.set(std::nullopt, "default_account", account.name));
  }
  return {};
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ConfigListRequest& /*ask*/) {
  return list(context, GRID_TRY(context.project_if_any()));
}

Result<Outcome> answer(RequestContext& context, const ConfigSetRequest& ask) {
  const auto project = GRID_TRY(context.project_if_any());
  const auto place = ask.in_workspace ? std::nullopt : place_if_any(context, project);
  SettingsFiles& settings = context.workspace.settings;
  if (ask.creates) {
    GRID_TRY(create_group(context, ask));
  } else if (ask.adds) {
    GRID_TRY(settings.add(place, ask.key, ask.value));
  } else if (const auto changed = GRID_TRY(settings.set(place, ask.key, ask.value))) {
    GRID_TRY(trust(context, *project, *changed));
  }
  context.warnings.clear();  // They were about the file as it was.
  // Such as a first account, which ends the built-in one that a project names.
  return list(context, project).map_error([](Error error) {
    error.message = "the change is saved, but " + error.message;
    return error;
  });
}

Result<Outcome> answer(RequestContext& context, const ConfigTrustRequest& /*ask*/) {
  const ProjectId project = GRID_TRY(context.project());
  const auto files = GRID_TRY(context.workspace.settings.accept_files(context.place_of(project)));
  if (files.empty())
    context.warn("git tracks no settings file of this project, so there is nothing to trust");
  for (const ProjectTrusted& file : files) GRID_TRY(trust(context, project, file));
  return list(context, project);
}

}  // namespace grid::server
