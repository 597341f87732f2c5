#include "effects/agents/guidance/guidance.hpp"

#include "effects/agents/guidance/instructions.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "events/support/limits.hpp"

namespace grid {
namespace {

constexpr std::array claudes_files = {".claude/settings.json", ".claude/settings.local.json"};

bool is_codexs_rules(const fs::path& path) {
  return path.parent_path() == ".codex/rules" && path.extension() == ".rules";
}

void add_texts(std::vector<std::string>& texts, const Json& object, const char* key) {
  for (const Json& text : list_in(object, key)) {
    if (text.is_string()) texts.push_back(text.get<std::string>());
  }
}

Result<> add_claudes_settings(Guidance& guidance, const ProjectFiles& files) {
  for (const char* path : claudes_files) {
    const Json settings = parse_json_line(GRID_TRY(files.read(path)));
    add_texts(guidance.claude_denies, member(settings, "permissions"), "deny");
    const Json& variables = member(settings, "env");
    if (settings.contains("apiKeyHelper") || variables.contains("ANTHROPIC_AUTH_TOKEN") ||
        variables.contains("ANTHROPIC_API_KEY")) {
      guidance.unused_key = path;
    }
  }
  return {};
}

Result<> add_codexs_rules(Guidance& guidance, const ProjectFiles& files) {
  for (const auto* paths : {&files.committed, &files.own}) {
    for (const std::string& path : *paths) {
      if (is_codexs_rules(path)) guidance.codex_rules.push_back(GRID_TRY(files.read(path)));
    }
  }
  return {};
}

/// Returns the patterns of the further instruction files that they name.
Result<std::vector<std::string>> add_opencodes_settings(Guidance& guidance,
                                                        const ProjectFiles& files) {
  auto permissions = nlohmann::ordered_json::object();
  std::vector<std::string> patterns;
  for (const char* path : opencode_project_files) {
    const nlohmann::ordered_json ordered = parse_settings(GRID_TRY(files.read(path)));
    if (!ordered.is_object()) continue;
    const Json settings(ordered);
    add_texts(patterns, settings, "instructions");
    for (const auto& [tool, is_offered] : members_in(settings, "tools")) {
      if (is_offered == false)
        permissions[tool == "write" || tool == "patch" ? "edit" : tool] = "deny";
    }
    if (member(settings, "permission") == "deny") permissions["*"] = "deny";
    if (member(settings, "permission").is_object()) permissions.merge_patch(ordered["permission"]);
  }
  // What it allows counts only as an exception to what it denies.
  const std::string text = permissions.dump();
  if (text.find(R"(:"deny")") != std::string::npos) guidance.opencode_permissions = text;
  return patterns;
}

}  // namespace

Result<std::string> ProjectFiles::read(const std::string& path) const {
  if (committed.contains(path)) return read_committed(path);
  return own.contains(path) ? read_file(own_folder / path, limits::mib) : "";
}

bool guides_agents(const fs::path& path) {
  return is_instruction_file(path) || contains(claudes_files, path) ||
         contains(opencode_project_files, path) || is_codexs_rules(path);
}

Result<Guidance> prepare_guidance(const AgentAccount& account, const ProjectFiles& files,
                                  const fs::path& folder) {
  const Cli cli = cli_of(account);
  Guidance guidance{.folder = folder};
  std::vector<std::string> patterns;
  if (cli == Cli::claude) GRID_TRY(add_claudes_settings(guidance, files));
  if (cli == Cli::codex) GRID_TRY(add_codexs_rules(guidance, files));
  if (cli == Cli::opencode) patterns = GRID_TRY(add_opencodes_settings(guidance, files));

  remove_tree(folder);
  GRID_TRY(make_folder(folder));
  // codex takes them quoted, in one argument, of which Linux allows 128 KiB.
  const std::size_t most = (account.account.kind == AccountKind::codex ? 56 : 160) * limits::kib;
  const auto gathered = GRID_TRY(gather_instructions(cli, files, patterns));
  guidance.instructions = GRID_TRY(compose_instructions(gathered, most, folder));
  GRID_TRY(replace_file(guidance.file(), guidance.instructions));
  return guidance;
}

}  // namespace grid
