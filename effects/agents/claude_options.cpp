#include <fmt/core.h>

#include "effects/agents/command_lines.hpp"
#include "events/json.hpp"

namespace grid {
namespace {

/// Claude's own sandbox with no host allowed. gridctl needs a Unix socket, and on Linux those
/// are allowed all together or not at all.
constexpr const char* without_network =
    R"({"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false,)"
    R"("network":{"allowedDomains":[],"allowAllUnixSockets":true}}})";

/// Tools are named one by one: the default set can also schedule work and leave the worktree.
void add_tools(Program& program, const Account& account, const AgentOrder& order) {
  const bool executes = order.access == Access::act;
  const bool searches = may_search_web(account, order);
  std::string tools = "Read,Glob,Grep";
  if (executes) tools += ",Edit,Write,NotebookEdit,Agent,Skill";
  if (searches) tools += ",WebSearch";
  if (account.network && (executes || searches)) tools += ",WebFetch";

  // This mode works as root too. It admits commands that only read, such as git log, unasked.
  add_arguments(program,
                {"--permission-mode", "dontAsk", "--tools", tools + ",Bash", "--allowedTools",
                 "mcp__grid," + tools + (executes ? ",Bash" : ",Bash(gridctl *)")});
  if (executes && !account.network) add_arguments(program, {"--settings", without_network});
}

/// Leaving out the project's settings keeps its hooks and MCP servers from running, but also hides
/// its CLAUDE.md. An added folder brings back the instructions alone.
void add_instructions(Program& program, const fs::path& worktree) {
  add_arguments(program, {"--setting-sources", "user", "--add-dir", worktree});
  program.environment["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1";
  const bool has_own = has_file(worktree, "CLAUDE.md") || has_file(worktree, ".claude/CLAUDE.md");
  if (!has_own && has_file(worktree, "AGENTS.md")) {
    add_arguments(program, {"--append-system-prompt-file", worktree / "AGENTS.md"});
  }
}

}  // namespace

void add_claude_options(Program& program, const Account& account, const AgentOrder& order) {
  add_arguments(program, {"-p", "--output-format", "stream-json", "--verbose"});
  add_tools(program, account, order);
  add_arguments(
      program,
      {"--mcp-config", fmt::format(R"({{"mcpServers":{{"grid":{{"command":{},"args":["mcp"]}}}}}})",
                                   json_string(gridctl_path().native()))});
  add_instructions(program, order.worktree);
  if (!order.model.empty()) add_arguments(program, {"--model", order.model});
  if (order.effort) add_arguments(program, {"--effort", std::string(name_of(*order.effort))});
  if (!order.resumes.empty()) add_arguments(program, {"--resume", order.resumes});
  if (order.cap) {
    const std::int64_t micros = std::max<std::int64_t>(order.cap->micros, 1);  // It refuses 0.
    add_arguments(program, {"--max-budget-usd",
                            fmt::format("{}.{:06}", micros / 1'000'000, micros % 1'000'000)});
  }

  // Grid backs off by itself. Claude's ten retries take three minutes to report a bad key.
  program.environment.emplace("CLAUDE_CODE_MAX_RETRIES", "2");
  // A task that ends after the report would wake the model, whose answer would replace the report.
  program.environment.emplace("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
}

}  // namespace grid
