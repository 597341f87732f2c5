#include "effects/settings/files.hpp"

#include <fmt/core.h>

#include <array>

#include "effects/settings/change.hpp"
#include "effects/settings/file_cache.hpp"
#include "effects/settings/git_cache.hpp"
#include "effects/settings/resolve.hpp"
#include "effects/settings/resolve_cache.hpp"
#include "events/digest.hpp"
#include "events/text.hpp"

namespace grid {

using namespace settings;

namespace {

struct ProjectFile {
  const char* name;
  FileKind kind;
};

constexpr ProjectFile own_file{".grid/config.json", FileKind::project};
constexpr ProjectFile claude_file{".claude/settings.json", FileKind::claude};
constexpr ProjectFile local_claude_file{".claude/settings.local.json", FileKind::claude};

/// The layers of files, merged.
struct Stack {
  FilePointer workspace;
  Layer layer;
  Words warnings;
};

/// Not an fs::path, which takes longer to put together than the file takes to look at.
std::string path_in(const std::string& folder, const ProjectFile& which) {
  return folder + (folder.ends_with('/') ? "" : "/") + which.name;
}

bool is_trusted(const ProjectPlace& place, const ProjectFile& which, const File& file) {
  return contains(place.trusted, ProjectTrusted{which.name, file.digest});
}

void add_warnings(Stack& stack, const Reading& reading) {
  stack.warnings.insert(stack.warnings.end(), reading.warnings.begin(), reading.warnings.end());
}

/// Takes from someone else's file only what can do no harm.
void add_untrusted(Stack& stack, const ProjectFile& which, const Layer& layer) {
  Words waiting;
  for (const auto& [path, entry] : layer) {
    if (entry.key->reach == Reach::anywhere) {
      stack.layer.insert_or_assign(path, entry);
    } else {
      waiting.push_back(join(path, "."));
    }
  }
  if (waiting.empty()) return;
  stack.warnings.push_back(
      fmt::format("git tracks {}, so these keys wait until you have read it and run `gridctl "
                  "config trust`: {}",
                  which.name, join(waiting, ", ")));
}

std::optional<std::string> text_at(const Layer& layer, const char* key) {
  const auto entry = layer.find({key});
  if (entry == layer.end()) return std::nullopt;
  return std::get<std::string>(entry->second.value);
}

Node list_node(const Words& texts) {
  Node list{Node::Kind::list};
  for (const std::string& text : texts) list.children.push_back({Node::Kind::text, text});
  return list;
}

/// One change for each fact that is set, below `parent`.
Result<std::vector<Change>> changes_for(const ProjectFacts& facts, const Path& parent) {
  std::optional<std::string> delivery;
  if (facts.delivery) delivery = name_of(*facts.delivery);
  const std::array<std::pair<const char*, std::optional<std::string>>, 4> texts{{
      {"base_ref", facts.base_ref},
      {"test_command", facts.test_command},
      {"setup_command", facts.setup_command},
      {"delivery", delivery},
  }};
  const auto change_of = [&](const char* key, Node value) {
    Path path = parent;
    path.emplace_back(key);
    return make_change(std::move(path), std::move(value));
  };
  std::vector<Change> changes;
  for (const auto& [key, text] : texts) {
    if (!text) continue;
    GRID_TRY(check_text(*text, key));
    changes.push_back(GRID_TRY(change_of(key, {Node::Kind::text, *text})));
  }
  if (facts.check_commands) {
    changes.push_back(GRID_TRY(change_of("check_commands", list_node(*facts.check_commands))));
  }
  return changes;
}

}  // namespace

struct SettingsFiles::State {
  Home home;
  std::string config;  // The path of the workspace's file.
  std::string user_home;
  FileCache files;
  GitCache git;
  ResolveCache resolutions;
  std::mutex writing;

  Result<FilePointer> workspace_file() { return files.read(config, FileKind::workspace); }

  Result<FilePointer> last_good_workspace_file() {
    Result<FilePointer> current = workspace_file();
    const FilePointer earlier = current ? nullptr : files.last_good(config);
    return earlier ? earlier : current;
  }

  Result<> add_project_file(Stack& stack, const ProjectPlace& place, const ProjectFile& which) {
    const FilePointer file = GRID_TRY(files.read(path_in(place.repo.root, which), which.kind));
    const Layer& layer = file->reading->top;
    add_warnings(stack, *file->reading);
    if (layer.empty()) return {};
    if (!is_trusted(place, which, *file) && GRID_TRY(git.tracks(place.repo, which.name))) {
      add_untrusted(stack, which, layer);
    } else {
      overlay(stack.layer, layer);
    }
    return {};
  }

  Result<> add_user_file(Stack& stack) {
    if (user_home.empty()) return {};
    const FilePointer file =
        GRID_TRY(files.read(path_in(user_home, claude_file), claude_file.kind));
    add_warnings(stack, *file->reading);
    overlay(stack.layer, file->reading->top);
    return {};
  }

  /// Its .claude/settings.json is then the project's own. The home may be spelled with a last
  /// slash.
  bool is_users_home(const ProjectPlace& place) const {
    return path_in(place.repo.root, claude_file) == path_in(user_home, claude_file);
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
    if (const auto own = workspace.projects.find(place->name); own != workspace.projects.end()) {
      overlay(stack.layer, own->second);
    }
    GRID_TRY(add_project_file(stack, *place, own_file));
    if (!is_users_home(*place)) GRID_TRY(add_user_file(stack));
    GRID_TRY(add_project_file(stack, *place, claude_file));
    GRID_TRY(add_project_file(stack, *place, local_claude_file));
    return stack;
  }

  /// The same with the defaults that depend on the surroundings.
  Result<Stack> full_stack(const ProjectPlace* place) {
    Stack all = GRID_TRY(stack(place));
    Surroundings surroundings{.has_remote = [&] { return place && git.has_remote(place->repo); }};
    if (place != nullptr && place->repo.environment.contains("PATH")) {
      surroundings.path = place->repo.environment.at("PATH");
    }
    GRID_TRY(add_project_defaults(all.layer, *all.workspace->reading, surroundings, all.warnings));
    return all;
  }

  /// Returns the new content.
  static Result<std::string> write(const fs::path& path, FileKind kind, const File& file,
                                   const std::vector<Change>& changes) {
    std::string bytes = GRID_TRY(apply_changes(file.bytes, kind, changes));
    if (bytes == file.bytes) return bytes;
    GRID_TRY(make_folder(path.parent_path()));
    GRID_TRY(replace_file(path, bytes, Durability::synced));
    return bytes;
  }

  Result<> change_workspace(const std::vector<Change>& changes) {
    const FilePointer file = GRID_TRY(workspace_file());
    GRID_TRY(write(home.config(), FileKind::workspace, *file, changes));
    return {};
  }

  Result<std::optional<ProjectTrusted>> change_project(const ProjectPlace& place,
                                                       const std::vector<Change>& changes) {
    const fs::path path = place.repo.root / own_file.name;
    const FilePointer file = GRID_TRY(files.read(path, own_file.kind));
    const std::string bytes = GRID_TRY(write(path, own_file.kind, *file, changes));
    if (bytes == file->bytes || !is_trusted(place, own_file, *file)) return std::nullopt;
    return ProjectTrusted{own_file.name, sha256({bytes})};
  }
};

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
  return Loaded<ProjectSettings>{{all->resolved.project, all->resolved.commands, all->listing},
                                 std::move(stack.warnings)};
}

Result<ProjectFacts> SettingsFiles::chosen(const ProjectPlace& place) {
  const Layer layer = GRID_TRY(state_->stack(&place)).layer;
  ProjectFacts facts{text_at(layer, "base_ref"), text_at(layer, "test_command"),
                     text_at(layer, "setup_command")};
  if (const auto delivery = text_at(layer, "delivery")) {
    facts.delivery = GRID_TRY(parse_enum<Delivery>(*delivery, "delivery"));
  }
  if (const auto checks = layer.find({"check_commands"}); checks != layer.end()) {
    facts.check_commands = std::get<Words>(checks->second.value);
  }
  return facts;
}

Result<AgentAccount> SettingsFiles::account(const std::string& name) {
  const fs::path path = state_->home.config();
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  GRID_TRY(require_account(*file->reading, name));

  AgentAccount agent = file->alone.accounts.at(name);
  if (agent.command.empty()) {
    if (!needs_a_command(agent.account.kind)) return agent;
    return bad_input("bad_settings", fmt::format("the account \"{}\" has no command", name),
                     fmt::format("set accounts.{}.command in {}", name, path.string()));
  }
  std::string& program = agent.command.front();
  const fs::path nearby = state_->home.folder() / fs::path(program).lexically_normal();
  if (!program.starts_with('/') && contains(program, '/') && is_there(nearby)) program = nearby;
  return agent;
}

Result<std::string> SettingsFiles::type_prompt(const std::string& type) {
  const FilePointer file = GRID_TRY(state_->last_good_workspace_file());
  const Layer& layer = file->reading->top;
  const auto entry = layer.find({"card_types", type, "prompt"});
  return entry == layer.end() ? "" : std::get<std::string>(entry->second.value);
}

Result<std::string> SettingsFiles::webhook() {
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
  if (place && change.fits_a_project()) return state_->change_project(*place, {change});
  GRID_TRY(state_->change_workspace({change}));
  return std::nullopt;
}

Result<std::optional<ProjectTrusted>> SettingsFiles::remember(const ProjectPlace& place,
                                                              const ProjectFacts& given,
                                                              const ProjectFacts& detected) {
  const std::vector<Change> wanted = GRID_TRY(changes_for(given, {}));
  const bool tracked = GRID_TRY(state_->git.tracks(place.repo, own_file.name));
  const Path parent = tracked ? Path{"projects", place.name} : Path{};
  std::vector<Change> changes = GRID_TRY(changes_for(detected, parent));

  const std::lock_guard lock(state_->writing);
  if (!tracked) {
    changes.insert(changes.end(), wanted.begin(), wanted.end());
    return state_->change_project(place, changes);
  }
  // Neither file is written unless both can be read.
  GRID_TRY(state_->files.read(place.repo.root / own_file.name, own_file.kind));
  GRID_TRY(state_->change_workspace(changes));
  return state_->change_project(place, wanted);
}

Result<std::vector<std::string>> SettingsFiles::choose_sandbox(Sandbox sandbox) {
  const std::lock_guard lock(state_->writing);
  const FilePointer file = GRID_TRY(state_->workspace_file());
  Words undecided;
  std::vector<Change> changes;
  for (const std::string& name : account_names(*file->reading)) {
    const Path path{"accounts", name, "sandbox"};
    if (file->reading->top.contains(path)) continue;
    undecided.push_back(name);
    changes.push_back(
        GRID_TRY(make_change(path, {Node::Kind::text, std::string(name_of(sandbox))})));
  }
  GRID_TRY(state_->change_workspace(changes));
  return undecided;
}

Result<std::vector<ProjectTrusted>> SettingsFiles::tracked_files(const ProjectPlace& place) {
  std::vector<ProjectTrusted> tracked;
  for (const ProjectFile& which : {own_file, claude_file, local_claude_file}) {
    const fs::path path = place.repo.root / which.name;
    if (!is_there(path) || !GRID_TRY(state_->git.tracks(place.repo, which.name))) continue;
    const FilePointer file = GRID_TRY(state_->files.read(path, which.kind));
    if (which.kind == FileKind::claude && file->reading->top.empty()) continue;
    tracked.push_back({which.name, file->digest});
  }
  return tracked;
}

}  // namespace grid
