#pragma once
// What each CLI is told. Each adds to a program that holds its name and environment.

#include "effects/agents/agent.hpp"
#include "events/home.hpp"
#include "events/limits.hpp"
#include "events/text.hpp"

namespace grid {

void add_claude_options(Program& program, const Account& account, const AgentOrder& order);
void add_codex_options(Program& program, const Account& account, const AgentOrder& order);
/// Puts Grid's own client in front of the agent's command.
void add_acp_client(Program& program, const Account& account, const AgentOrder& order);

/// Every run gets `gridctl mcp` as the MCP server "grid", with these of its variables.
inline constexpr std::array<std::string_view, 5> mcp_variables = {
    "GRID_HOME", "GRID_WORKSPACE", "GRID_CARD", "GRID_RUN", "GRID_ROLE"};

inline fs::path gridctl_path() {
  return program_folder() / "gridctl";
}

/// For an agent that will not read the file itself: as much as codex would read of it.
inline std::string quote_instructions(const fs::path& file) {
  return "The project's " + file.filename().native() + ":\n\n" +
         printable(read_file(file, 32 * limits::kib).value_or(""));
}

inline void add_arguments(Program& program, std::initializer_list<std::string> arguments) {
  program.argv.insert(program.argv.end(), arguments);
}

inline bool has_file(const fs::path& folder, std::string_view name) {
  std::error_code ignored;
  return fs::is_regular_file(folder / name, ignored);
}

inline bool may_search_web(const Account& account, const AgentOrder& order) {
  return account.web_search && order.access == Access::research;
}

}  // namespace grid
