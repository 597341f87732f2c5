#include "effects/settings/files.hpp"

#include <fmt/core.h>

#include <array>

#include "effects/settings/project_files.hpp"
#include "effects/settings/resolve.hpp"
#include "effects/settings/resolve_cache.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {

using namespace settings;

namespace {

const Entry* entry_at(const Layer& layer, const Path& path) {
  const auto entry = layer.find(path);
  return entry == layer.end() ? nullptr : &entry->second;
}

template <class T = std::string>
std::optional<T> value_at(const Layer& layer, const Path& path) {
  const Entry* entry = entry_at(layer, path);
  return entry == nullptr ? std::nullopt : std::optional<T>(std::get<T>(entry->value));
}

/// One change for each fact that is set.
Result<std::vector<Change>> changes_for(const ProjectFacts& facts) {
  std::optional<std::string> delivery;
  if (facts.delivery) delivery = name_of(*facts.delivery);
  const std::array<std::pair<const char*, std::optional<std::string>>, 4> texts{{
      {"base_ref", facts.base_ref},
      {"test_command", facts.test_command},
      {"setup_command", facts.setup_command},
      {"delivery", delivery},
  }};
  std::vector<Change> changes;
  for (const auto& [key, text] : texts) {
    if (!text) continue;
    GRID_TRY(check_text(*text, key));
    changes.push_back(GRID_TRY(make_change({key}, {Node::Kind::text, *text})));
  }
  if (facts.check_commands) {
    changes.push_back(
        GRID_TRY(make_change({"check_commands"}, node_of_value({}, *facts.check_commands))));
  }
  return changes;
}

const Layer& section_of(const Reading& workspace, const std::string& project) {
  static const Layer none;
  const auto own = workspace.projects.find(project);
  return own == workspace.projects.end() ? none : own->second;
}

/// Accounts in the file replace the built-in ones, so a change to one of those must name them all.
std::vector<Change> with_built_in_accounts(const Change& change, const Reading& workspace) {
  const Words names = account_names(workspace);
  const Path& path = change.path;
  const bool is_needed = workspace.accounts.empty() && !change.removes() && path.size() > 2 &&
                         path[0] == "accounts" && contains(names, path[1]);
  if (!is_needed) return {change};
  std::vector<Change> changes;
  for (const std::string& name : names)
    changes.push_back({{"accounts", name}, {Node::Kind::object}});
  changes.push_back(change);
  return changes;
}

}  // namespace

struct SettingsFiles::State : Sources {
  std::string config;  // The path of the workspace's file.
  std::string user_home;
  ResolveCache resolutions;

  Result<FilePointer> workspace_file() { return files.read(config, FileKind::workspace); }

  Result<FilePointer> last_good_workspace_file() {
    Result<FilePointer> current = workspace_file();
    const FilePointer earlier = current ? nullptr : files.last_good(config);
    return earlier ? earlier : current;
  }

  Result<> add_user_file(Stack& stack) {
    if (user_home.empty()) return {};
    const FilePointer file =
        GRID_TRY(files.read(path_in(user_home, claude_file.name), claude_file.kind));
    stack.add(*file->reading);
    return {};
  }

  /// Its .claude/settings.json is then the project's own. The home may be spelled with a last
  /// slash.
  bool is_users_home(const ProjectPlace& place) const {
    return path_in(place.repo.root, claude_file.name) == path_in(user_home, claude_file.name);
  }

  /// Weakest first. `place` may be nullptr.
  Result<Stack> stack(const ProjectPlace* place) {
    Stack stack{.workspace = GRID_TRY(workspace_file())};
    const Reading& workspace = *stack.workspace->reading;
    stack.layer = workspace.top;
    if (place == nullptr) {
      GRID_TRY(add_user_file(stack));
      return stack;
    }
    const ProjectFiles project(*this, *place);
    GRID_TRY(project.add_kept(stack, detected_file));
    overlay(stack.layer, section_of(workspace, place->name));
    GRID_TRY(project.add(stack, own_file));
    GRID_TRY(project.add_kept(stack, stored_file));
    if (!is_users_home(*place)) GRID_TRY(add_user_file(stack));
    GRID_TRY(project.add(stack, claude_file));
    GRID_TRY(project.add(stack, local_claude_file));
    return stack;
  }

  /// The same with the defaults that depend on the surroundings.
  Result<Stack> full_stack(const ProjectPlace* place) {
    Stack all = GRID_TRY(stack(place));
    Surroundings surroundings{.has_remote = [&] { return place && git.has_remote(place->repo); }};
    if (place != nullptr) surroundings.path = value_of(place->repo.environment, "PATH");
    GRID_TRY(add_project_defaults(all.layer, *all.workspace->reading, surroundings, all.warnings));
    return all;
  }

  Result<> change_workspace(const Change& one) {
    const FilePointer file = GRID_TRY(workspace_file());
    return change(config, FileKind::workspace, with_built_in_accounts(one, *file->reading));
  }
};

fs::path project_folder(const Home& home, const fs::path& root) {
  constexpr std::size_t digits = 16;
  return home.projects() / hex(sha256({root.native()})).substr(0, digits);
}

Result<ShellSettings> shell_settings(const std::vector<Variable>& variables) {
  const Layer layer = GRID_TRY(read_variables(variables));
  Resolved all;
  for (const auto& [path, entry] : layer) entry.key->store_variable(all, path, entry.value);
  return all.shell;
}

SettingsFiles::SettingsFiles(Home home, const fs::path& user_home)
    : state_(std::make_unique<State>()) {
  state_->config = home.config();
  state_->home = std::move(home);
  state_->user_home = user_home;
}

SettingsFiles::~SettingsFiles() = default;

Result<Loaded<WorkspaceSettings>> SettingsFiles::workspace() {
  const FilePointer file = GRID_TRY(state_->workspace_file());
  return Loaded<WorkspaceSettings>{file->alone.workspace, file->reading->warnings};
}

Result<ListingText> SettingsFiles::workspace_listing() {
  Stack stack = GRID_TRY(state_->full_stack(nullptr));
  return state_->resolutions.resolve("", std::move(stack.layer), stack.workspace)->listing;
}

Result<Loaded<ProjectSettings>> SettingsFiles::project(const ProjectPlace& place) {
  Stack stack = GRID_TRY(state_->full_stack(&place));
  const auto all = state_->resolutions.resolve(place.name, std::move(stack.layer), stack.workspace);
  return Loaded<ProjectSettings>{
      {all->resolved.project, all->resolved.commands, all->listing, std::move(stack.notices)},
      std::move(stack.warnings)};
}

Result<ProjectFacts> SettingsFiles::chosen(const ProjectPlace& place) {
  const Layer layer = GRID_TRY(state_->stack(&place)).layer;
  ProjectFacts facts{value_at(layer, {"base_ref"}), value_at(layer, {"test_command"}),
                     value_at(layer, {"setup_command"})};
  if (const auto delivery = value_at(layer, {"delivery"})) {
    facts.delivery = GRID_TRY(parse_enum<Delivery>(*delivery, "delivery"));
  }
  facts.check_commands = value_at<Words>(layer, {"check_commands"});
  return facts;
}

Result<AgentAccount> SettingsFiles::account(const std::string& name) {
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  GRID_TRY(require_account(*file->reading, name));

  AgentAccount agent = file->alone.accounts.at(name);
  if (agent.command.empty()) {
    if (!needs_a_command(agent.account.kind)) return agent;
    return bad_input("bad_settings", fmt::format("the account \"{}\" has no command", name),
                     fmt::format("set accounts.{}.command in {}", name, state_->config));
  }
  std::string& program = agent.command.front();
  const fs::path nearby = state_->home.folder() / fs::path(program).lexically_normal();
  if (!program.starts_with('/') && contains(program, '/') && is_there(nearby)) program = nearby;
  return agent;
}

Result<RunnerSettings> SettingsFiles::runner(const std::string& name) {
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  GRID_TRY(require_runner(*file->reading, name));
  return file->alone.runners.at(name);
}

Result<std::string> SettingsFiles::type_prompt(const std::string& type) {
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  return value_at(file->reading->top, {"card_types", type, "prompt"}).value_or("");
}

Result<WebhookSettings> SettingsFiles::webhook() {
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  return file->alone.webhook;
}

git::Identity SettingsFiles::identity(const git::Repo& repo) {
  return state_->git.identity(repo, state_->user_home);
}

Result<SettingList> SettingsFiles::list(const std::optional<ProjectPlace>& place,
                                        const std::vector<Variable>& variables) {
  Stack stack = GRID_TRY(state_->full_stack(place ? &*place : nullptr));
  const Reading& workspace = *stack.workspace->reading;
  Layer layer = with_defaults(std::move(stack.layer), workspace);
  overlay(layer, GRID_TRY(read_variables(variables)));
  return list_of(layer, workspace);
}

Result<std::optional<ProjectTrusted>> SettingsFiles::set(const std::optional<ProjectPlace>& place,
                                                         const std::string& key,
                                                         const std::string& value) {
  const Change change = GRID_TRY(parse_change(key, value));
  const std::lock_guard lock(state_->writing);
  if (change.key() == Path{"default_account"} && change.value.kind == Node::Kind::text) {
    const FilePointer workspace = GRID_TRY(state_->workspace_file());
    GRID_TRY(require_account(*workspace->reading, change.value.text));
  }
  if (change.key() == Path{"runner"} && change.value.kind == Node::Kind::text) {
    const FilePointer workspace = GRID_TRY(state_->workspace_file());
    GRID_TRY(require_runner(*workspace->reading, change.value.text));
  }
  if (!place || !change.fits_a_project()) {
    GRID_TRY(state_->change_workspace(change));
    return std::nullopt;
  }
  const ProjectFiles project(*state_, *place);
  if (change.removes()) return project.remove(change);
  GRID_TRY(project.store({change}));
  return std::nullopt;
}

Result<> SettingsFiles::add(const std::optional<ProjectPlace>& place, const std::string& key,
                            const std::string& value) {
  Change addition = GRID_TRY(parse_addition(key, value));
  const Path list = addition.key();
  const std::lock_guard lock(state_->writing);
  if (place && addition.fits_a_project()) {
    const Stack stack = GRID_TRY(state_->stack(&*place));
    return ProjectFiles(*state_, *place).store({added_to(entry_at(stack.layer, list), addition)});
  }
  const FilePointer file = GRID_TRY(state_->workspace_file());
  const Reading& workspace = *file->reading;
  if (place && addition.path == list && section_of(workspace, place->name).contains(list))
    addition.path.insert(addition.path.begin(), {"projects", place->name});
  Layer layer = workspace.top;
  if (addition.path != list) overlay(layer, section_of(workspace, addition.path[1]));
  return state_->change_workspace(added_to(entry_at(layer, list), addition));
}

Result<> SettingsFiles::remember(const ProjectPlace& place, const ProjectFacts& given,
                                 const ProjectFacts& detected) {
  const std::vector<Change> wanted = GRID_TRY(changes_for(given));
  const std::vector<Change> found = GRID_TRY(changes_for(detected));
  const std::lock_guard lock(state_->writing);
  const ProjectFiles project(*state_, place);
  GRID_TRY(project.store(wanted));
  return project.store_detected(found);
}

Result<std::vector<ProjectTrusted>> SettingsFiles::accept_files(const ProjectPlace& place) {
  const std::lock_guard lock(state_->writing);
  return ProjectFiles(*state_, place).accept();
}

bool SettingsFiles::knows(const fs::path& root) const {
  return is_there(project_folder(state_->home, root));
}

Result<> SettingsFiles::recover(const ProjectPlace& place, const SettingList& logged) {
  const std::lock_guard lock(state_->writing);
  return ProjectFiles(*state_, place).recover(logged);
}

Result<> SettingsFiles::copy_project(const fs::path& from, const fs::path& to) {
  const std::lock_guard lock(state_->writing);
  const fs::path source = project_folder(state_->home, from);
  const fs::path target = project_folder(state_->home, to);
  if (!is_there(source)) return {};
  GRID_TRY(make_folder(target));
  std::vector<std::string_view> names{stored_file, detected_file};
  for (const CheckoutFile& which : checkout_files) names.push_back(which.copy);
  for (const std::string_view name : names) {
    if (is_there(source / name)) {
      GRID_TRY(replace_file(target / name, GRID_TRY(read_file(source / name)), Durability::synced));
    } else {
      remove_file(target / name);
    }
  }
  return {};
}

Result<> SettingsFiles::copy_section(const std::string& from, const std::string& to) {
  const std::lock_guard lock(state_->writing);
  const FilePointer file = GRID_TRY(state_->workspace_file());
  Layer section = section_of(*file->reading, from);
  overlay(section, section_of(*file->reading, to));
  return state_->change(state_->config, FileKind::workspace, changes_of(section, {"projects", to}));
}

Result<> SettingsFiles::move_section(const std::string& from, const std::string& to) {
  const std::lock_guard lock(state_->writing);
  GRID_TRY(copy_section(from, to));
  return state_->change_workspace({{"projects", from}});
}

}  // namespace grid
