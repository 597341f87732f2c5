#include "effects/agents/login/cli.hpp"

#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::array spellings = {std::pair{"claude", Cli::claude}, std::pair{"codex", Cli::codex},
                                  std::pair{"gemini", Cli::gemini},
                                  std::pair{"opencode", Cli::opencode}};

}  // namespace

Cli cli_of(const AgentAccount& account) {
  if (account.account.kind == AccountKind::claude) return Cli::claude;
  if (account.account.kind == AccountKind::codex) return Cli::codex;
  if (account.account.kind == AccountKind::command) return Cli::other;
  std::string_view previous;
  for (const std::string& word : account.command) {
    // Another agent may be told to use a model such as claude-opus.
    const bool is_model = previous == "-m" || previous == "--model";
    previous = word;
    for (const auto& [start, cli] : spellings) {
      if (!is_model && fs::path(word).filename().native().starts_with(start)) return cli;
    }
  }
  return Cli::other;
}

fs::path named_or_usual(const Environment& variables, const char* variable, const char* usual) {
  const fs::path named = value_of(variables, variable);
  return named.is_absolute() ? named : fs::path(value_of(variables, "HOME")) / usual;
}

fs::path claude_folder(const Environment& variables) {
  return named_or_usual(variables, "CLAUDE_CONFIG_DIR", ".claude");
}

fs::path claude_state_file(const Environment& variables) {
  return named_or_usual(variables, "CLAUDE_CONFIG_DIR", "") / ".claude.json";
}

fs::path codex_folder(const Environment& variables) {
  return named_or_usual(variables, "CODEX_HOME", ".codex");
}

fs::path gemini_folder(const Environment& variables) {
  return named_or_usual(variables, "GEMINI_CLI_HOME", "") / ".gemini";
}

fs::path opencode_settings_folder(const Environment& variables) {
  return named_or_usual(variables, "XDG_CONFIG_HOME", ".config") / "opencode";
}

fs::path opencode_data_folder(const Environment& variables) {
  return named_or_usual(variables, "XDG_DATA_HOME", ".local/share") / "opencode";
}

fs::path opencode_cache_folder(const Environment& variables) {
  return named_or_usual(variables, "XDG_CACHE_HOME", ".cache") / "opencode";
}

bool is_on(const Environment& variables, const std::string& name) {
  const std::string value = lower_ascii(trim(value_of(variables, name)));
  return !value.empty() && value != "0" && value != "false" && value != "no" && value != "off";
}

}  // namespace grid
