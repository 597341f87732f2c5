#pragma once
// What an ACP agent may do when it asks.

#include "effects/agents/acp/client.hpp"

namespace grid::acp {

struct ToolCall {
  std::string kind;  // The protocol's: read, edit, execute, fetch, ...
  std::string title;
  std::string command;
};

/// How the shell commands begin that a run may use when it may only read.
inline constexpr std::array<std::string_view, 8> reading_commands = {
    "gridctl", "git status", "git log", "git diff", "git show", "git blame", "git ls-files", "ls"};

bool is_allowed(const ToolCall& call, const Errand& errand);

}  // namespace grid::acp
