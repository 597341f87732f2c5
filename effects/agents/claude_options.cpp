#include <fmt/core.h>

#include "effects/agents/command_lines.hpp"
#include "events/support/json.hpp"
#include "events/support/json_fields.hpp"

namespace grid {
namespace {

/// Claude's own sandbox. Its lists merge with the user's, so every host is denied by name. gridctl
/// needs a Unix socket, and on Linux those are allowed all together or not at all.
constexpr const char* without_network =
    R"({"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false,"network":)"
    R"({"deniedDomains":["*"],"strictAllowlist":true,"allowAllUnixSockets":true}})";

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
}

/// Such as Read(/secrets/**). In settings that Grid gives, claude would look for it beside them.
bool starts_at_the_top(std::string_view rule) {
  const auto opening = rule.find('(');
  if (opening == std::string_view::npos || rule.starts_with("Bash(")) return false;
  const std::string_view path = rule.substr(opening + 1);
  return path.starts_with('/') && !path.starts_with("//");
}

/// After each tool call, the model gets what people have said meanwhile.
Json listening_hooks() {
  const Json hook{{"type", "command"},
                  {"command", shell_quoted(gridctl_path().native()) + " hear --hook"}};
  const Json on_any_tool = Json::array({Json{{"hooks", Json::array({hook})}}});
  return {{"PostToolUse", on_any_tool}, {"PostToolUseFailure", on_any_tool}};
}

void add_settings(Program& program, const Account& account, const AgentOrder& order) {
  Json settings;
  if (!order.is_interactive) settings["hooks"] = listening_hooks();
  for (const std::string& rule : order.guidance.claude_denies) {
    settings["permissions"]["deny"].push_back(rule);
    if (starts_at_the_top(rule)) add_arguments(program, {"--disallowedTools=" + rule});
  }
  if (order.access == Access::act && !account.network)
    settings["sandbox"] = Json::parse(without_network);
  // The variable outranks --effort, and the user's shell or settings may have it.
  if (order.effort) settings["env"]["CLAUDE_CODE_EFFORT_LEVEL"] = name_of(*order.effort);
  if (!settings.is_null()) add_arguments(program, {"--settings", json_line(settings)});
}

/// Leaving out the project's settings keeps its hooks, plugins and MCP servers from running, and
/// hides its instructions. Those of an added folder reach subagents too.
void add_instructions(Program& program, const Guidance& guidance) {
  add_arguments(program, {"--setting-sources", "user"});
  if (guidance.instructions.empty()) return;
  add_arguments(program, {"--add-dir", guidance.folder});
  program.environment["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1";
}

/// A task that ends after the report would wake the model, whose answer would replace the report.
/// So a long build has to be waited for, which claude would allow for ten minutes only.
void keep_commands_in_front(Program& program, Duration deadline) {
  constexpr Duration longest_timer{std::numeric_limits<std::int32_t>::max()};  // Of JavaScript.
  const Duration longest =
      deadline == Duration{} ? longest_timer : std::min(deadline, longest_timer);
  program.environment.emplace("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
  program.environment.emplace("BASH_MAX_TIMEOUT_MS", std::to_string(longest.count()));
}

void run_unattended(Program& program, const Account& account, const AgentOrder& order) {
  add_arguments(program, {"-p", "--output-format", "stream-json", "--verbose"});
  add_tools(program, account, order);
  // Grid backs off by itself. Claude's ten retries take three minutes to report a bad key.
  program.environment.emplace("CLAUDE_CODE_MAX_RETRIES", "2");
  keep_commands_in_front(program, order.deadline);
}

}  // namespace

void add_claude_options(Program& program, const Account& account, const AgentOrder& order) {
  // A person is asked for permissions, as their own settings have it.
  if (!order.is_interactive) run_unattended(program, account, order);
  add_arguments(
      program,
      {"--mcp-config", fmt::format(R"({{"mcpServers":{{"grid":{{"command":{},"args":["mcp"]}}}}}})",
                                   json_string(gridctl_path().native()))});
  add_settings(program, account, order);
  add_instructions(program, order.guidance);
  if (!order.model.empty()) add_arguments(program, {"--model", order.model});
  if (order.effort) add_arguments(program, {"--effort", std::string(name_of(*order.effort))});
  if (!order.resumes.empty()) add_arguments(program, {"--resume", order.resumes});
  if (order.cap) {
    const std::int64_t micros = std::max<std::int64_t>(order.cap->micros, 1);  // It refuses 0.
    add_arguments(program, {"--max-budget-usd",
                            fmt::format("{}.{:06}", micros / 1'000'000, micros % 1'000'000)});
  }
}

}  // namespace grid
