#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/json.hpp"
#include "cli/render/reports.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string json_of(const SettingView& setting) {
  return json_object({{"key", json_string(setting.key)},
                      {"value", setting.value},
                      {"source", json_string(setting.source)}});
}

std::string json_of(const SettingList& list) {
  std::vector<std::string> documents;
  for (const SettingView& setting : list.settings) documents.push_back(json_of(setting));
  return "[" + join(documents, ",") + "]";
}

/// A string without its quotes, so that a script can use it as it is.
std::string bare_value(const SettingView& setting) {
  const auto value = nlohmann::json::parse(setting.value, nullptr, false);
  return value.is_string() ? value.get<std::string>() : setting.value;
}

Result<SettingView> pick(const SettingList& list, const std::string& key) {
  std::vector<std::string> keys;
  for (const SettingView& setting : list.settings) {
    if (normal_name(setting.key) == normal_name(key)) return setting;
    keys.push_back(setting.key);
  }
  const bool is_near = !near_spellings(key, keys).empty();
  return bad_input("unknown_setting", "unknown setting " + in_quotes(key),
                   is_near ? suggest(key, keys) : "see the settings with: gridctl config list");
}

/// The settings that choose a run's model, the tier first.
SettingList routing_of(const SettingList& list, const std::string& tier) {
  std::vector<std::string> keys{"model_tier", "dynamic_routing"};
  for (const std::string_view difficulty : Names<Difficulty>::all)
    keys.push_back(fmt::format("routing_table.{}.{}", tier, difficulty));
  keys.emplace_back("forced_model");
  SettingList routing;
  for (const std::string& key : keys) {
    const auto setting = pick(list, key);
    if (setting && setting->value != "null") routing.settings.push_back(*setting);
  }
  return routing;
}

}  // namespace

Result<Exit> list_settings(Context& context) {
  const auto list = GRID_TRY(context.client.call<SettingList>(ConfigListRequest{}));
  return context.answer_with(json_of(list),
                             render_settings(list.settings, context.console.style()));
}

Result<Exit> get_setting(Context& context) {
  const auto list = GRID_TRY(context.client.call<SettingList>(ConfigListRequest{}));
  const SettingView setting = GRID_TRY(pick(list, context.arguments.operand(0)));
  return context.answer_with(json_of(setting),
                             setting.value == "null" ? "" : printable(bare_value(setting)) + "\n");
}

Result<Exit> set_setting(Context& context) {
  const ConfigSetRequest request{.key = context.arguments.operand(0),
                                 .value = context.arguments.operand(1),
                                 .in_workspace = context.arguments.is_on("workspace"),
                                 .adds = context.arguments.is_on("add")};
  const auto list = GRID_TRY(context.client.call<SettingList>(request));
  // What is shown is the value in force, which a stronger source may still decide. A key that
  // holds several settings is stored without being listed itself.
  const Result<SettingView> listed = pick(list, request.key);
  return context.answer_with(json_of(listed.value_or(SettingView{request.key, "null"})),
                             listed ? render_settings({*listed}, context.console.style())
                                    : "Stored " + safe_line(request.key) + ".\n");
}

Result<Exit> choose_tier(Context& context) {
  const std::string typed = context.arguments.operand(0);
  Ask ask = ConfigListRequest{};
  if (!typed.empty()) {
    ask = ConfigSetRequest{"model_tier",
                           std::string(name_of(GRID_TRY(parse_enum<Tier>(typed, "tier")))),
                           context.arguments.is_on("workspace")};
  }
  const auto list = GRID_TRY(context.client.call<SettingList>(ask));
  const SettingView tier = GRID_TRY(pick(list, "model_tier"));
  if (!typed.empty() && bare_value(tier) != normal_name(typed)) {
    context.console.warn("it is stored, but " + tier.source + " decides the tier in force");
  }
  const SettingList routing = routing_of(list, bare_value(tier));
  return context.answer_with(json_of(routing),
                             render_settings(routing.settings, context.console.style()));
}

Result<Exit> trust_settings(Context& context) {
  const auto list = GRID_TRY(context.client.call<SettingList>(ConfigTrustRequest{}));
  return context.answer_with(json_of(list),
                             "The project's settings files are trusted as they are now.\n");
}

}  // namespace grid::cli
