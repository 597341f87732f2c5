#include "effects/settings/keys.hpp"

#include <algorithm>
#include <array>

#include "effects/settings/mask.hpp"
#include "events/text.hpp"

namespace grid::settings {
namespace {

using namespace std::chrono_literals;

template <class Field>
void assign(Field& field, const Value& value) {
  if constexpr (std::is_enum_v<Field>) {
    field = *parse_enum<Field>(std::get<std::string>(value), "value");
  } else {
    field = std::get<Field>(value);
  }
}

template <class Field>
void assign(std::optional<Field>& field, const Value& value) {
  assign(field.emplace(), value);
}

template <class Part>
Part& part_of(Resolved& all, const Path& path) {
  if constexpr (std::is_same_v<Part, WorkspaceSettings>) return all.workspace;
  if constexpr (std::is_same_v<Part, AgentAccount>) return all.accounts[path[1]];
  if constexpr (std::is_same_v<Part, Account>) return all.accounts[path[1]].account;
  if constexpr (std::is_same_v<Part, TypeSettings>) return all.card_types[path[1]];
  if constexpr (std::is_same_v<Part, Settings>) return all.project;
  if constexpr (std::is_same_v<Part, ProjectCommands>) return all.commands;
  if constexpr (std::is_same_v<Part, RunLimits>) return all.project.runs;
  if constexpr (std::is_same_v<Part, ShellSettings>) return all.shell;
}

template <class Part, class Field>
Field& field_of(Resolved& all, const Path& path, Field Part::*member) {
  return part_of<Part>(all, path).*member;
}

template <auto member>
void to(Resolved& all, const Path& path, const Value& value) {
  assign(field_of(all, path, member), value);
}

void to_env(Resolved& all, const Path& path, const Value& value) {
  AgentAccount& agent = part_of<AgentAccount>(all, path);
  agent.account.env_names.push_back(path.back());
  assign(agent.env[path.back()], value);
}

void to_models(Resolved& all, const Path& path, const Value& value) {
  part_of<Account>(all, path).models.push_back({path.back(), std::get<std::string>(value)});
}

void to_stages(Resolved& all, const Path& path, const Value& value) {
  for (const std::string& name : std::get<Words>(value)) {
    assign(part_of<TypeSettings>(all, path).stages.emplace_back(), name);
  }
}

/// The log gets the type, and its prompt stays in the file.
void to_type_alone(Resolved& all, const Path& path, const Value& /*value*/) {
  all.card_types.try_emplace(path[1]);
}

void to_routing_table(Resolved& all, const Path& path, const Value& value) {
  Routing cell;
  assign(cell.tier, path[1]);
  assign(cell.difficulty, path[2]);
  assign(cell.model, value);
  std::erase_if(all.project.routing_table, [&](const Routing& other) {
    return other.tier == cell.tier && other.difficulty == cell.difficulty;
  });
  all.project.routing_table.push_back(cell);
}

template <class Enum>
Type one_of(Words lacking = {}) {
  return {Form::choice, Words(std::begin(Names<Enum>::all), std::end(Names<Enum>::all)),
          std::move(lacking)};
}

std::vector<Key> workspace_keys() {
  using W = WorkspaceSettings;
  constexpr Reach here = Reach::workspace;
  return {
      {"max_agents", {Form::count}, 4U, here, to<&W::max_agents>},
      {"max_runs_per_day", {Form::count}, 500U, here, to<&W::max_runs_per_day>},
      {"max_awaiting_review", {Form::count}, 20U, here, to<&W::max_awaiting_review>},
      {"daemon.heartbeat_interval_seconds", {Form::seconds}, 30s, here, to<&W::heartbeat_interval>},
      {"time_zone", {Form::zone}, {}, here, to<&W::time_zone>},
      {"card_types.*.stages", {Form::stages}, {}, here, to_stages},
      {"card_types.*.role", one_of<TypeRole>(), {}, here, to<&TypeSettings::role>},
      {"card_types.*.asks", {Form::flag}, {}, here, to<&TypeSettings::asks>},
      {"card_types.*.prompt", {Form::prose}, {}, here, to_type_alone},
      {"accounts.*.kind", one_of<AccountKind>({"acp"}), {}, here, to<&Account::kind>},
      {"accounts.*.command", {Form::argv}, {}, here, to<&AgentAccount::command>},
      {"accounts.*.env.*", {Form::secret}, {}, here, to_env},
      {"accounts.*.pass_env", {Form::variables}, Words{}, here, to<&Account::pass_env>},
      {"accounts.*.models.*", {Form::name}, {}, here, to_models},
      {"accounts.*.network", {Form::flag}, true, here, to<&Account::network>},
      {"accounts.*.web_search", {Form::flag}, true, here, to<&Account::web_search>},
      {"accounts.*.sandbox", {Form::choice, {"off"}, {"bubblewrap"}}, "off", here},
      {"accounts.*.prices", {Form::later}, {}, here},
      {"accounts.*.context_window", {Form::later}, {}, here},
  };
}

/// resolve.cpp works out three fallbacks: default_account, delivery and require_human_approval.
std::vector<Key> project_keys() {
  using S = Settings;
  using Shell = ShellSettings;
  constexpr Reach trusted = Reach::trusted;
  const Type delivery = one_of<Delivery>();
  // clang-format off
  return {
      {"default_account", {Form::name}, {}, trusted, to<&S::account>},
      {"base_ref", {Form::name}, {}, Reach::anywhere, to<&S::base_ref>},
      {"test_command", {Form::command}, {}, trusted, to<&ProjectCommands::test>},
      {"test_timeout_seconds", {Form::seconds}, 1800s, trusted, to<&S::test_timeout>},
      {"parallel_tests", {Form::flag}, false, trusted, to<&S::parallel_tests>},
      {"setup_command", {Form::command}, {}, trusted, to<&ProjectCommands::setup>},
      {"setup_timeout_seconds", {Form::seconds}, 1800s, trusted, to<&S::setup_timeout>},
      {"git_timeout_seconds", {Form::seconds}, 600s, trusted, to<&S::git_timeout>},
      {"pass_env", {Form::variables}, Words{}, Reach::workspace_project, to<&S::pass_env>},
      {"delivery", delivery, "merge", trusted, to<&S::delivery>},
      {"deliver_at", one_of<DeliverAt>(), "after-review", trusted, to<&S::deliver_at>},
      {"workspace_mode", one_of<WorkspaceMode>(), "worktree", trusted, to<&S::workspace_mode>},
      {"remote", {Form::name}, {}, trusted, to<&S::remote>},
      {"forge_poll_seconds", {Form::seconds}, 60s, trusted, to<&S::forge_poll>},
      {"deploy_command", {Form::command}, {}, trusted, to<&ProjectCommands::deploy>},
      {"deploy_timeout_seconds", {Form::seconds}, 1800s, trusted, to<&S::deploy_timeout>},
      {"deliver_instructions", {Form::prose}, {}, trusted,
       to<&ProjectCommands::deliver_instructions>},
      {"require_human_approval", {Form::flag}, false, trusted, to<&S::require_human_approval>},
      {"auto_approve", {Form::flag}, true, trusted, to<&S::auto_approve>,
       "GRID_AUTO_APPROVE", to<&Shell::auto_approve>},
      {"auto_decisions", {Form::flag}, true, trusted, to<&S::auto_decisions>,
       "GRID_AUTO_DECISIONS", to<&Shell::auto_decisions>},
      {"model_tier", one_of<Tier>(), "quality", trusted, to<&S::model_tier>,
       "GRID_MODEL_TIER", to<&Shell::model_tier>},
      {"dynamic_routing", {Form::flag}, true, trusted, to<&S::dynamic_routing>,
       "GRID_DYNAMIC_ROUTING", to<&Shell::dynamic_routing>},
      {"forced_model", {Form::name}, {}, Reach::shell, to<&S::forced_model>,
       "CLAUDE_CODE_SUBAGENT_MODEL", to<&Shell::forced_model>},
      {"budget_limit", {Form::dollars}, Money{}, trusted, to<&S::budget_limit>,
       "GRID_BUDGET_LIMIT", to<&Shell::budget_limit>},
      {"runs.warn_after_seconds", {Form::seconds}, 300s, trusted, to<&RunLimits::warn_after>},
      {"runs.stale_after_seconds", {Form::seconds}, 600s, trusted, to<&RunLimits::stale_after>},
      {"runs.max_seconds", {Form::seconds}, 7200s, trusted, to<&RunLimits::max>},
      {"runs.backoff_seconds", {Form::seconds}, 5s, trusted, to<&RunLimits::backoff>},
  };
  // clang-format on
}

std::vector<Key> routing_keys() {
  struct Row {
    Difficulty difficulty;
    std::array<const char*, std::size(Names<Tier>::all)> models;  // In the order of Tier.
  };
  constexpr std::array<Row, 4> rows{{
      {Difficulty::easy, {"sonnet", "haiku", "haiku"}},
      {Difficulty::normal, {"opus", "sonnet", "haiku"}},
      {Difficulty::hard, {"opus", "opus", "sonnet"}},
      {Difficulty::very_hard, {"opus", "opus", "sonnet"}},
  }};
  std::vector<Key> keys;
  for (const Row& row : rows) {
    for (std::size_t tier = 0; tier < row.models.size(); ++tier) {
      const Path path{"routing_table", std::string(Names<Tier>::all[tier]),
                      std::string(name_of(row.difficulty))};
      keys.push_back(
          {join(path, "."), {Form::name}, row.models[tier], Reach::trusted, to_routing_table});
    }
  }
  return keys;
}

std::vector<Key> later_keys() {
  constexpr std::string_view names =
      "dev_server "
      "notify_on auto_verify auto_refine daemon_mode daemon.max_runtime_hours "
      "daemon.max_active daemon.default_mode daemon.notifications daemon.notify_on route preset "
      "mode scout commit review reasoning capability_recovery ux_gate handoff kanban output_dir "
      "confirm verbose autopilot full_auto parallel eager";
  std::vector<Key> keys;
  for (const std::string_view name : split(names, ' ')) {
    keys.push_back({std::string(name), {Form::later}});
  }
  return keys;
}

std::vector<Key> make_table() {
  std::vector<Key> table;
  for (const auto part : {workspace_keys, project_keys, routing_keys, later_keys}) {
    for (Key& key : part()) {
      key.pattern = path_of(key.name);
      table.push_back(std::move(key));
    }
  }
  return table;
}

bool begins_pattern(const Path& path, const Path& pattern) {
  return path.size() <= pattern.size() &&
         std::equal(path.begin(), path.end(), pattern.begin(),
                    [](const auto& name, const auto& part) { return part == "*" || part == name; });
}

}  // namespace

const std::vector<Key>& all_keys() {
  static const std::vector<Key> table = make_table();
  return table;
}

const Key* find_key(const Path& path) {
  for (const Key& key : all_keys()) {
    if (key.pattern.size() == path.size() && begins_pattern(path, key.pattern)) return &key;
  }
  return nullptr;
}

std::vector<const Key*> keys_below(const Path& path) {
  std::vector<const Key*> keys;
  for (const Key& key : all_keys()) {
    if (key.pattern.size() > path.size() && begins_pattern(path, key.pattern)) keys.push_back(&key);
  }
  return keys;
}

std::string usual_spelling(const Path& parent, std::string_view name) {
  std::string plain = normal_name(trim(name));
  if (parent == Path{"card_types"}) return plain;
  if (parent.empty() && plain == "projects") return plain;
  for (const Key* key : keys_below(parent)) {
    const std::string& part = key->pattern[parent.size()];
    if (normal_name(part) == plain) return part;
  }
  return std::string(name);
}

std::string suggest_key(const Path& path) {
  Words names{"projects"};
  Words misplaced;  // The right name in the wrong object.
  for (const Key& key : all_keys()) {
    Path candidate = key.pattern;
    for (std::size_t i = 0; i < std::min(candidate.size(), path.size()); ++i) {
      if (candidate[i] == "*" && candidate.front() == path.front()) candidate[i] = path[i];
    }
    if (candidate.back() == path.back()) misplaced.push_back(quotable_key(candidate));
    candidate.resize(std::min(candidate.size(), path.size()));
    if (!contains(names, quotable_key(candidate))) names.push_back(quotable_key(candidate));
  }
  const std::string typed = lower_ascii(quotable_key(path));
  if (!near_spellings(typed, names).empty()) return suggest(typed, names);
  return misplaced.empty() ? "" : "did you mean " + misplaced.front() + "?";
}

Path path_of(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  return {parts.begin(), parts.end()};
}

std::string quotable_key(const Path& path) {
  return quotable(join(path, "."));
}

}  // namespace grid::settings
