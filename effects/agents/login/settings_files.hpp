#pragma once
// The agents' own settings, whatever their format, as JSON. What cannot be read is an empty object.

#include "effects/process/command.hpp"
#include "events/support/json_fields.hpp"

namespace grid {

/// With comments and trailing commas, which opencode and gemini allow. Keys keep their order, which
/// opencode's rules depend on. A discarded value if it is no JSON.
nlohmann::ordered_json parse_settings(std::string_view text);
Json read_json_settings(const fs::path& file);
Json read_toml_settings(const fs::path& file);

/// The machine's under the user's, and over both the profile that `command` names.
Json codex_settings(const std::vector<std::string>& command, const Environment& variables);
/// The user's own, with those that variables name or hold.
Json opencode_settings(const Environment& variables);
/// The user's, under those that the machine's keeper manages.
Json claude_settings(const Environment& variables);
/// `variables` as claude sees them: the `env` of its settings wins.
Environment with_claudes_env(Environment variables, const Json& settings);

/// Empty for what is no object.
const Json::object_t& members_in(const Json& object, const char* key);

}  // namespace grid
