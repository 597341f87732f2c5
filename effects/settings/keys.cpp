#include "effects/settings/keys.hpp"

#include <algorithm>
#include <array>

#include "effects/settings/mask.hpp"
#include "events/support/text.hpp"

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

/// For accounts.NAME.prices.KEY, and accounts.NAME.prices.MODEL.KEY.
Price& price_at(Resolved& all, const Path& path) {
  const std::string model = path.size() > 4 ? path[3] : "";
  std::vector<Price>& prices = all.accounts[path[1]].account.prices;
  for (Price& price : prices) {
    if (price.model == model) return price;
  }
  return prices.emplace_back(Price{.model = model});
}

template <class Part>
Part& part_of(Resolved& all, const Path& path) {
  if constexpr (std::is_same_v<Part, Price>) return price_at(all, path);
  if constexpr (std::is_same_v<Part, PolicyFlags>) return all.project.policy;
  if constexpr (std::is_same_v<Part, Notifying>) return all.project.notifying;
  if constexpr (std::is_same_v<Part, WebhookSettings>) return all.webhook;
  if constexpr (std::is_same_v<Part, WorkspaceSettings>) return all.workspace;
  if constexpr (std::is_same_v<Part, AgentAccount>) return all.accounts[path[1]];
  if constexpr (std::is_same_v<Part, Account>) return all.accounts[path[1]].account;
  if constexpr (std::is_same_v<Part, TypeSettings>) return all.card_types[path[1]];
  if constexpr (std::is_same_v<Part, RunnerSettings>) return all.runners[path[1]];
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

void to_auto_verify(Resolved& all, const Path& /*path*/, const Value& value) {
  all.project.skips_verification = !std::get<bool>(value);
}

void to_parallel_tests(Resolved& all, const Path& /*path*/, const Value& value) {
  all.project.parallel_tests = std::get<bool>(value);
  all.project.serial_tests = !all.project.parallel_tests;
}

void to_notify_on(Resolved& all, const Path& path, const Value& value) {
  Notification event{};
  assign(event, path.back());
  std::vector<Notification>& events = all.project.notifying.events;
  std::erase(events, event);
  if (std::get<bool>(value)) events.push_back(event);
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
Type one_of() {
  return {Form::choice, Words(std::begin(Names<Enum>::all), std::end(Names<Enum>::all))};
}

std::vector<Key> workspace_keys() {
  using W = WorkspaceSettings;
  constexpr Reach here = Reach::workspace;
  return {
      {"max_agents", {Form::count}, 4U, here, to<&W::max_agents>},
      {"max_runs_per_day", {Form::count}, 500U, here, to<&W::max_runs_per_day>},
      {"max_awaiting_review", {Form::count}, 20U, here, to<&W::max_awaiting_review>},
      {"daemon.heartbeat_interval_seconds", {Form::seconds}, 30s, here, to<&W::heartbeat_interval>},
      {"daemon.notifications.webhook", {Form::address}, {}, here, to<&WebhookSettings::url>},
      {"daemon.notifications.webhook_kind", one_of<WebhookKind>(), "auto", here,
       to<&WebhookSettings::kind>},
      {"workspace_budget_limit", {Form::dollars}, Money{}, here, to<&W::monthly_budget>},
      {"daily_budget_limit", {Form::dollars}, Money{100'000'000}, here, to<&W::daily_budget>},
      {"time_zone", {Form::zone}, {}, here, to<&W::time_zone>},
      {"card_types.*.stages", {Form::stages}, {}, here, to_stages},
      {"card_types.*.role", one_of<TypeRole>(), {}, here, to<&TypeSettings::role>},
      {"card_types.*.asks", {Form::flag}, {}, here, to<&TypeSettings::asks>},
      {"card_types.*.prompt", {Form::prose}, {}, here, to_type_alone},
      {"accounts.*.kind", one_of<AccountKind>(), {}, here, to<&Account::kind>},
      {"accounts.*.command", {Form::argv}, {}, here, to<&AgentAccount::command>},
      {"accounts.*.env.*", {Form::secret}, {}, here, to_env},
      {"accounts.*.pass_env", {Form::variables}, Words{}, here, to<&Account::pass_env>},
      {"accounts.*.models.*", {Form::name}, {}, here, to_models},
      {"accounts.*.fallback", {Form::names}, {}, here, to<&Account::fallback>},
      {"accounts.*.network", {Form::flag}, true, here, to<&Account::network>},
      {"accounts.*.web_search", {Form::flag}, true, here, to<&Account::web_search>},
      {"accounts.*.sandbox", one_of<Sandbox>(), "bubblewrap", here, to<&Account::sandbox>},
      {"accounts.*.readable", {Form::paths}, {}, here, to<&AgentAccount::readable>},
      {"accounts.*.writable", {Form::paths}, {}, here, to<&AgentAccount::writable>},
      {"accounts.*.prices.input", {Form::dollars}, {}, here, to<&Price::input>},
      {"accounts.*.prices.cached_input", {Form::dollars}, {}, here, to<&Price::cached_input>},
      {"accounts.*.prices.output", {Form::dollars}, {}, here, to<&Price::output>},
      {"accounts.*.prices.*.input", {Form::dollars}, {}, here, to<&Price::input>},
      {"accounts.*.prices.*.cached_input", {Form::dollars}, {}, here, to<&Price::cached_input>},
      {"accounts.*.prices.*.output", {Form::dollars}, {}, here, to<&Price::output>},
      {"accounts.*.context_window", {Form::count}, {}, here, to<&Account::context_window>},
  };
}

std::vector<Key> runner_keys() {
  using R = RunnerSettings;
  constexpr Reach here = Reach::workspace;
  return {
      {"runner", {Form::name}, "local", Reach::trusted, to<&Settings::runner>},
      {"runners.*.kind", one_of<RunnerKind>(), {}, here, to<&R::kind>},
      {"runners.*.command", {Form::argv}, {}, here, to<&R::command>},
      {"runners.*.image", {Form::name}, {}, here, to<&R::image>},
      {"runners.*.cpus", {Form::cores}, {}, here, to<&R::cpus>},
      {"runners.*.memory", {Form::bytes}, {}, here, to<&R::memory>},
      {"runners.*.network", one_of<RunnerNetwork>(), "proxy", here, to<&R::network>},
      {"runners.*.idle_seconds", {Form::seconds}, 300s, here, to<&R::idle>},
      {"runners.*.options", {Form::argv}, {}, here, to<&R::options>},
      {"runners.*.namespace", {Form::name}, {}, here, to<&R::space>},
      {"runners.*.pod_template", {Form::name}, {}, here, to<&R::pod_template>},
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
      {"test_reports", {Form::globs}, Words{}, trusted, to<&S::test_reports>},
      {"check_commands", {Form::commands}, Words{}, trusted, to<&ProjectCommands::checks>},
      {"proof", one_of<ProofSetting>(), "required", trusted, to<&S::proof>},
      {"test_timeout_seconds", {Form::seconds}, 1800s, trusted, to<&S::test_timeout>},
      {"squash", {Form::flag}, true, trusted, to<&S::squash>},
      {"parallel_tests", {Form::flag}, {}, trusted, to_parallel_tests},
      {"warm_trees", {Form::flag}, true, trusted, to<&S::warm_trees>},
      {"setup_command", {Form::command}, {}, trusted, to<&ProjectCommands::setup>},
      {"setup_timeout_seconds", {Form::seconds}, 1800s, trusted, to<&S::setup_timeout>},
      {"git_timeout_seconds", {Form::seconds}, 600s, trusted, to<&S::git_timeout>},
      {"pass_env", {Form::variables}, Words{}, Reach::workspace_project, to<&S::pass_env>},
      {"allow_hosts", {Form::hosts}, Words{}, trusted, to<&S::allow_hosts>},
      {"delivery", delivery, "merge", trusted, to<&S::delivery>},
      {"deliver_at", one_of<DeliverAt>(), "after-review", trusted, to<&S::deliver_at>},
      {"workspace_mode", one_of<WorkspaceMode>(), "worktree", trusted, to<&S::workspace_mode>},
      {"remote", {Form::name}, {}, trusted, to<&S::remote>},
      {"forge_poll_seconds", {Form::seconds}, 60s, trusted, to<&S::forge_poll>},
      {"forge", one_of<ForgeKind>(), "auto", trusted, to<&S::forge>},
      {"push_remote", {Form::name}, {}, trusted, to<&S::push_remote>},
      {"auto_merge", {Form::flag}, false, trusted, to<&S::auto_merge>},
      {"max_pr_rounds", {Form::count}, 5U, trusted, to<&S::max_pr_rounds>},
      {"intake.label", {Form::name}, {}, trusted, to<&S::intake_label>},
      {"intake.start", {Form::flag}, false, trusted, to<&S::intake_starts>},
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

/// What a mission's flags would say. None has a default here: those are the policy's own.
std::vector<Key> policy_keys() {
  using P = PolicyFlags;
  constexpr Reach trusted = Reach::trusted;
  return {
      {"route", one_of<RouteChoice>(), {}, trusted, to<&P::route>},
      {"preset", {Form::name}, {}, trusted, to<&P::preset>},
      {"mode", one_of<Mode>(), {}, trusted, to<&P::mode>},
      {"scout", one_of<Scouting>(), {}, trusted, to<&P::scout>},
      {"commit", one_of<CommitPolicy>(), {}, trusted, to<&P::commit>},
      {"review", one_of<ReviewPolicy>(), {}, trusted, to<&P::review>},
      {"reasoning", {Form::name}, {}, trusted, to<&P::reasoning>},
      {"capability_recovery", {Form::name}, {}, trusted, to<&P::capability_recovery>},
      {"ux_gate", {Form::score}, {}, trusted, to<&P::ux_gate>},
      {"handoff", {Form::flag}, {}, trusted, to<&P::handoff>},
      {"kanban", one_of<Kanban>(), {}, trusted, to<&P::kanban>},
      {"output_dir", {Form::folder}, {}, trusted, to<&P::output_dir>},
      {"confirm", {Form::flag}, {}, trusted, to<&P::confirm>},
      {"verbose", {Form::flag}, {}, trusted, to<&P::verbose>},
      {"autopilot", {Form::flag}, {}, trusted, to<&P::autopilot>},
      {"full_auto", {Form::flag}, {}, trusted, to<&P::full_auto>},
      {"parallel", {Form::count}, {}, trusted, to<&P::parallel>},
      {"eager", {Form::flag}, {}, trusted, to<&P::eager>},
      {"as_is", {Form::flag}, {}, trusted, to<&P::as_is>},
  };
}

std::vector<Key> mission_keys() {
  using S = Settings;
  using Shell = ShellSettings;
  constexpr Reach trusted = Reach::trusted;
  // clang-format off
  return {
      {"auto_verify", {Form::flag}, true, trusted, to_auto_verify,
       "GRID_AUTO_VERIFY", to<&Shell::auto_verify>},
      {"auto_refine", {Form::flag}, {}, trusted, to<&S::auto_refine>,
       "GRID_AUTO_REFINE", to<&Shell::auto_refine>},
      {"daemon_mode", {Form::flag}, false, trusted, to<&S::daemon_mode>,
       "GRID_DAEMON_MODE", to<&Shell::daemon_mode>},
      {"daemon.max_runtime_hours", {Form::hours}, 24h, trusted, to<&S::max_runtime>},
      {"daemon.max_active", {Form::count}, 1U, trusted, to<&S::max_active>},
      {"daemon.default_mode", {Form::choice, {"autopilot"}}, "autopilot", trusted},
      {"daemon.cleanup.auto_clean_completed_days", {Form::days}, 7 * 24h, trusted,
       to<&S::keep_finished>},
      {"daemon.notifications.system", {Form::flag}, true, trusted, to<&Notifying::desktop>},
      {"daemon.notifications.sound", {Form::flag}, true, trusted, to<&Notifying::sound>},
      {"project_budget_limit", {Form::dollars}, Money{}, trusted, to<&S::monthly_budget>},
      {"dev_server", {Form::command}, {}, trusted, to<&ProjectCommands::dev_server>},
      {"dev_server_timeout_seconds", {Form::seconds}, 60s, trusted, to<&S::dev_server_timeout>},
  };
  // clang-format on
}

/// Keys are stored in the order of their names, so the short form wins where both are set.
std::vector<Key> notification_keys() {
  std::vector<Key> keys;
  for (const std::string_view event : Names<Notification>::all) {
    const std::string name = "notify_on." + std::string(event);
    keys.push_back(
        {"daemon." + name, {Form::flag}, event != "start", Reach::trusted, to_notify_on});
    keys.push_back({name, {Form::flag}, {}, Reach::trusted, to_notify_on});
  }
  return keys;
}

std::vector<Key> make_table() {
  std::vector<Key> table;
  for (const auto part : {workspace_keys, runner_keys, project_keys, routing_keys, policy_keys,
                          mission_keys, notification_keys}) {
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
