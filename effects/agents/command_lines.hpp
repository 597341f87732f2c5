#pragma once
// What each CLI is told. Both add to a program that holds its name and environment.

#include "effects/agents/agent.hpp"

namespace grid {

void add_claude_options(Program& program, const Account& account, const AgentOrder& order);
void add_codex_options(Program& program, const Account& account, const AgentOrder& order);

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
