#include "effects/settings/resolve.hpp"

#include <fmt/core.h>

#include "effects/settings/fallbacks.hpp"
#include "effects/settings/mask.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"

namespace grid::settings {
namespace {

void add_default(Layer& layer, const Path& path, const Key* key, const Value& value) {
  layer.try_emplace(path, Entry{key, value, "default"});
}

void add_default(Layer& layer, const Path& path, const Value& value) {
  add_default(layer, path, find_key(path), value);
}

/// Without the two built-in ones where the file says no more of them than their sandbox and
/// fallback.
Words own_accounts(const Reading& workspace) {
  const bool has_both =
      workspace.accounts.contains("claude") && workspace.accounts.contains("codex");
  Words names(workspace.accounts.begin(), workspace.accounts.end());
  std::erase_if(names, [&](const std::string& name) {
    const auto says_more = [&](const auto& entry) {
      const Path& path = entry.first;
      return path[0] == "accounts" && path[1] == name &&
             !contains(Words{"sandbox", "readable", "writable", "fallback"}, path[2]);
    };
    return (has_both || workspace.top.contains({"accounts", name, "sandbox"})) &&
           std::none_of(workspace.top.begin(), workspace.top.end(), says_more);
  });
  return names;
}

Value default_account(const Reading& workspace, const std::string& path, Words& warnings) {
  Words names = own_accounts(workspace);
  std::erase_if(names, [&](const std::string& name) { return is_a_fallback(workspace, name); });
  if (names.empty()) {
    Words all = account_names(workspace);
    std::stable_partition(all.begin(), all.end(),
                          [&](const std::string& name) { return !is_a_fallback(workspace, name); });
    for (const std::string& name : all) {
      if (!path.empty() && find_program(name, path)) return name;
    }
    return {};
  }
  if (names.size() > 1) {
    warnings.push_back(
        fmt::format("there are several accounts and none is chosen, so {} is used; choose one with "
                    "`gridctl config set default_account NAME`",
                    quotable(names.front())));
  }
  return names.front();
}

void add_account_defaults(Layer& layer, const std::string& name) {
  add_default(layer, {"accounts", name, "kind"}, name);
  for (const Key* key : keys_below({"accounts", name})) {
    Path path = key->pattern;
    path[1] = name;
    if (path.back() != "*" && path[2] != "prices") add_default(layer, path, key, key->fallback);
  }
}

/// Half a price would count the other tokens as free.
bool is_whole(const Layer& layer, const std::string& account, const Price& price) {
  const auto has = [&](const char* key) {
    Path path{"accounts", account, "prices", key};
    if (!price.model.empty()) path.insert(path.end() - 1, price.model);
    return layer.contains(path);
  };
  return has("input") && has("output");
}

void append_views(SettingList& list, const Layer& layer, const std::string& prefix) {
  for (const auto& [path, entry] : layer) {
    list.settings.push_back(
        {prefix + join(path, "."), show_value(entry.key->type, entry.value), entry.source});
  }
}

}  // namespace

void overlay(Layer& layer, const Layer& stronger) {
  for (const auto& [path, entry] : stronger) layer.insert_or_assign(path, entry);
}

Words account_names(const Reading& workspace) {
  if (workspace.accounts.empty()) return {"claude", "codex"};
  return {workspace.accounts.begin(), workspace.accounts.end()};
}

Result<> require_account(const Reading& workspace, const std::string& name) {
  const Words names = account_names(workspace);
  if (contains(names, name)) return {};
  return bad_input("unknown_account", fmt::format("there is no account \"{}\"", quotable(name)),
                   suggest(name, names));
}

Result<> require_runner(const Reading& workspace, const std::string& name) {
  Words names(workspace.runners.begin(), workspace.runners.end());
  names.emplace_back(rules::this_machine);
  if (contains(names, name)) return {};
  return bad_input("unknown_runner", fmt::format("there is no runner \"{}\"", quotable(name)),
                   suggest(name, names));
}

Result<> add_project_defaults(Layer& layer, const Reading& workspace,
                              const Surroundings& surroundings, Words& warnings) {
  const Path account{"default_account"};
  if (const auto chosen = layer.find(account); chosen == layer.end()) {
    add_default(layer, account, default_account(workspace, surroundings.path, warnings));
  } else if (auto known = require_account(workspace, std::get<std::string>(chosen->second.value));
             !known) {
    const Entry& entry = chosen->second;
    known.error().message = located(entry.source, entry.line, known.error().message);
    return known;
  }
  if (const auto runner = layer.find({"runner"}); runner != layer.end()) {
    const Entry& entry = runner->second;
    if (auto known = require_runner(workspace, std::get<std::string>(entry.value)); !known) {
      known.error().message = located(entry.source, entry.line, known.error().message);
      return known;
    }
  }
  if (!layer.contains({"delivery"}) && surroundings.has_remote()) {
    add_default(layer, {"delivery"}, "branch");
  }
  if (const auto deploy = layer.find({"deploy_command"}); deploy != layer.end()) {
    const auto* command = std::get_if<std::string>(&deploy->second.value);
    if (command != nullptr && !command->empty())
      add_default(layer, {"require_human_approval"}, true);
  }
  return {};
}

Layer with_defaults(Layer layer, const Reading& workspace) {
  for (const Key& key : all_keys()) {
    if (contains(key.pattern, "*")) continue;
    add_default(layer, key.pattern, &key, key.fallback);
  }
  for (const std::string& name : account_names(workspace)) add_account_defaults(layer, name);
  for (const std::string& name : workspace.runners) {
    for (const char* key : {"network", "idle_seconds"}) {
      const Path path{"runners", name, key};
      add_default(layer, path, find_key(path)->fallback);
    }
  }
  return layer;
}

Resolved resolve(const Layer& layer) {
  Resolved all;
  for (const auto& [path, entry] : layer) {
    const bool has_value = !std::holds_alternative<std::monostate>(entry.value);
    if (has_value && entry.key->store != nullptr) entry.key->store(all, path, entry.value);
  }
  for (auto& [name, agent] : all.accounts) {
    Account& account = agent.account;
    account.name = name;
    std::erase_if(account.prices,
                  [&](const Price& price) { return !is_whole(layer, account.name, price); });
    all.workspace.accounts.push_back(agent.account);
  }
  for (auto& [name, runner] : all.runners) {
    runner.name = name;
    all.workspace.runners.push_back(name);
  }
  for (auto& [name, type] : all.card_types) {
    type.name = name;
    all.workspace.card_types.push_back(type);
  }
  return all;
}

SettingList list_of(const Layer& layer, const Reading& workspace) {
  SettingList list;
  append_views(list, layer, "");
  for (const auto& [name, own] : workspace.projects) {
    append_views(list, own, "projects." + name + ".");
  }
  return list;
}

}  // namespace grid::settings
