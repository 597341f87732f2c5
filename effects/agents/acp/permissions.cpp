#include "effects/agents/acp/permissions.hpp"

namespace grid::acp {
namespace {

bool only_reads(const std::string& command) {
  const bool is_plain = command.find_first_of(";&|<>`$(){}\\\n") == std::string::npos &&
                        command.find("--output") == std::string::npos;
  const auto starts_it = [words = command + " "](std::string_view start) {
    return words.starts_with(std::string(start) + " ");
  };
  return is_plain && std::any_of(reading_commands.begin(), reading_commands.end(), starts_it);
}

/// The protocol does not say whose a tool is, and each agent has its own way to name it.
bool is_a_tool_of_grid(std::string_view title) {
  return title.starts_with("grid_") || title.starts_with("mcp__grid__") ||
         title.ends_with("(grid MCP Server)");
}

}  // namespace

bool is_allowed(const ToolCall& call, const Errand& errand) {
  if (call.kind == "fetch") return errand.may_fetch;
  if (errand.may_act) return true;
  if (call.kind == "execute") return only_reads(call.command);
  if (call.kind.empty() || call.kind == "other") return is_a_tool_of_grid(call.title);
  return call.kind == "read" || call.kind == "search" || call.kind == "think";
}

}  // namespace grid::acp
