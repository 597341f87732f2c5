#include "effects/sandbox/agents_helpers.hpp"

#include <unistd.h>

#include "effects/agents/guidance/instructions.hpp"
#include "effects/agents/login/cli.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "effects/pattern.hpp"
#include "effects/sandbox/places.hpp"
#include "events/support/limits.hpp"

namespace grid::sandbox {
namespace {

std::vector<fs::path> files_in(std::string command, const Environment& variables) {
  static const RE2 home(R"re("?\$(?:HOME\b|\{HOME\})"?)re");
  static const RE2 word(R"re([\s"'=<(](?:file://)?(~?/[^\s"';|&<>()\\]+)|["'](/[^"']+)["'])re");
  RE2::GlobalReplace(&command, home, "~");
  command.insert(0, " ");
  std::vector<fs::path> files{command.substr(1)};
  re2::StringPiece rest = to_piece(command);
  for (std::string plain, quoted; RE2::FindAndConsume(&rest, word, &plain, &quoted);) {
    files.push_back(expand_home(plain + quoted, variables));
  }
  std::erase_if(files, [](const fs::path& file) { return !file.is_absolute() || !is_file(file); });
  return files;
}

/// A hook may also name a log of the user's other sessions, which stays out of sight.
bool is_a_program(const fs::path& file) {
  constexpr std::array scripts = {".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".jar"};
  return ::access(file.c_str(), X_OK) == 0 || contains(scripts, file.extension());
}

class Helpers {
 public:
  Helpers(Bounds& bounds, const Environment& variables) : bounds_(bounds), variables_(variables) {}

  void add_claudes() {
    const Json settings = claude_settings(variables_);
    for (const char* key : {"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport",
                            "gcpAuthRefresh", "otelHeadersHelper"}) {
      add_files(member(settings, key));
    }
    add_programs(member(settings, "hooks"));
    add_programs(member(read_json_settings(claude_state_file(variables_)), "mcpServers"));
    add_imports(claude_folder(variables_) / "CLAUDE.md");
  }

  void add_codexs(const std::vector<std::string>& command) {
    const Json settings = codex_settings(command, variables_);
    const std::string provider(text_in(settings, "model_provider"));
    add_files(member(member(member(settings, "model_providers"), provider.c_str()), "auth"));
    for (const char* key : {"model_instructions_file", "model_catalog_json"}) {
      add_file(codex_folder(variables_) /
               expand_home(std::string(text_in(settings, key)), variables_));
    }
    for (const char* key : {"mcp_servers", "notify", "hooks"}) add_programs(member(settings, key));
    add_programs(read_json_settings(codex_folder(variables_) / "hooks.json"));
  }

  void add_opencodes() {
    const Json settings = opencode_settings(variables_);
    add_file(value_of(variables_, "OPENCODE_CONFIG"));
    add_files(member(settings, "instructions"));
    for (const char* key : {"mcp", "plugin"}) add_programs(member(settings, key));
  }

  void add_geminis() {
    const Json settings = read_json_settings(gemini_folder(variables_) / "settings.json");
    for (const char* key : {"mcpServers", "hooks"}) add_programs(member(settings, key));
  }

 private:
  void add_file(const fs::path& file) { bounds_.programs.push_back(file); }

  /// Those that any of its texts names.
  void add_files(const Json& value, bool (*is_wanted)(const fs::path&) = nullptr) {
    for (const Json& text : value.flatten()) {
      if (!text.is_string()) continue;
      for (const fs::path& file : files_in(text, variables_)) {
        if (is_wanted == nullptr || is_wanted(file)) add_file(file);
      }
    }
  }

  void add_programs(const Json& value) { add_files(value, is_a_program); }

  void add_imports(const fs::path& file) {
    for (const std::string& name : imports_in(read_file(file, limits::mib).value_or(""))) {
      const fs::path imported =
          (file.parent_path() / expand_home(name, variables_)).lexically_normal();
      if (contains(bounds_.programs, imported)) continue;
      add_file(imported);
      add_imports(imported);
    }
  }

  Bounds& bounds_;
  const Environment& variables_;
};

}  // namespace

void add_agents_helpers(Bounds& bounds, const AgentAccount& account, const Environment& variables) {
  Helpers helpers(bounds, variables);
  const Cli cli = cli_of(account);
  if (cli == Cli::claude) helpers.add_claudes();
  if (cli == Cli::codex) helpers.add_codexs(account.command);
  if (cli == Cli::opencode) helpers.add_opencodes();
  if (cli == Cli::gemini) helpers.add_geminis();
}

void add_files_of_command(Bounds& bounds, const std::string& command,
                          const Environment& variables) {
  for (fs::path& file : files_in(command, variables)) bounds.programs.push_back(std::move(file));
}

}  // namespace grid::sandbox
