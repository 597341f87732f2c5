#include "effects/agents/login/settings_files.hpp"

#include <toml++/toml.h>
#include <sstream>

#include "effects/agents/login/cli.hpp"
#include "effects/pattern.hpp"
#include "events/support/json_nesting.hpp"
#include "events/support/limits.hpp"

namespace grid {
namespace {

std::string text_of(const fs::path& file) {
  if (!file.is_absolute() || !is_file(file)) return {};
  return read_file(file, 64 * limits::mib).value_or("");
}

Json object_in(std::string_view text) {
  const nlohmann::ordered_json value = parse_settings(text);
  return value.is_object() ? Json(value) : Json::object();
}

}  // namespace

nlohmann::ordered_json parse_settings(std::string_view text) {
  constexpr std::size_t deepest = 64;
  const auto parse = [](std::string_view plain) {
    return nlohmann::ordered_json::parse(shallow_json(plain, deepest), nullptr,
                                         /*allow_exceptions=*/false);
  };
  if (auto value = parse(text); !value.is_discarded()) return value;

  // Each pattern first matches a whole string, which it keeps.
  static const RE2 comment(R"re(("(?:\\.|[^"\\])*")|//[^\n]*|(?s:/\*.*?\*/))re");
  static const RE2 last_comma(R"re(("(?:\\.|[^"\\])*")|,(\s*[}\]]))re");
  std::string plain(text);
  RE2::GlobalReplace(&plain, comment, R"(\1)");
  RE2::GlobalReplace(&plain, last_comma, R"(\1\2)");
  return parse(plain);
}

Json read_json_settings(const fs::path& file) {
  return object_in(text_of(file));
}

Json read_toml_settings(const fs::path& file) {
  std::ostringstream json;
  try {
    json << toml::json_formatter(toml::parse(text_of(file)));
  } catch (const toml::parse_error&) {
    return Json::object();  // The agent will say what is wrong with it.
  }
  return object_in(json.str());
}

Json codex_settings(const std::vector<std::string>& command, const Environment& variables) {
  const fs::path folder = codex_folder(variables);
  Json settings = read_toml_settings("/etc/codex/config.toml");
  settings.merge_patch(read_toml_settings(folder / "config.toml"));
  std::string profile(text_in(settings, "profile"));
  for (std::size_t place = 1; place < command.size(); ++place) {
    if (command[place - 1] == "-p" || command[place - 1] == "--profile") profile = command[place];
  }
  if (profile.empty()) return settings;
  const Json inline_profile = member(member(settings, "profiles"), profile.c_str());
  if (inline_profile.is_object()) settings.merge_patch(inline_profile);
  settings.merge_patch(read_toml_settings(folder / (profile + ".config.toml")));
  return settings;
}

Json opencode_settings(const Environment& variables) {
  Json settings = Json::object();
  const std::array<fs::path, 3> folders = {opencode_settings_folder(variables),
                                           named_or_usual(variables, "", ".opencode"),
                                           value_of(variables, "OPENCODE_CONFIG_DIR")};
  for (const fs::path& folder : folders) {
    for (const char* name : {"config.json", "opencode.json", "opencode.jsonc"}) {
      settings.merge_patch(read_json_settings(folder / name));
    }
  }
  settings.merge_patch(read_json_settings(value_of(variables, "OPENCODE_CONFIG")));
  settings.merge_patch(object_in(value_of(variables, "OPENCODE_CONFIG_CONTENT")));
  return settings;
}

Json claude_settings(const Environment& variables) {
  const Json state = read_json_settings(claude_state_file(variables));
  Json settings = {{"env", members_in(state, "env")}};
  settings.merge_patch(read_json_settings(claude_folder(variables) / "settings.json"));
  settings.merge_patch(read_json_settings("/etc/claude-code/managed-settings.json"));
  return settings;
}

Environment with_claudes_env(Environment variables, const Json& settings) {
  for (const auto& [name, value] : members_in(settings, "env")) {
    variables[name] = value.is_string() ? value.get<std::string>() : json_line(value);
  }
  return variables;
}

const Json::object_t& members_in(const Json& object, const char* key) {
  static const Json::object_t none;
  const Json& value = member(object, key);
  return value.is_object() ? value.get_ref<const Json::object_t&>() : none;
}

}  // namespace grid
