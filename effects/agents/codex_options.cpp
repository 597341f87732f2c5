#include <fmt/core.h>

#include "effects/agents/command_lines.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "events/support/json.hpp"

namespace grid {
namespace {

/// `value` is TOML, in which a JSON string is valid too.
void set(Program& program, std::string_view key, std::string_view value) {
  add_arguments(program, {"-c", fmt::format("{}={}", key, value)});
}

/// No sandbox here can write a git folder. codex counts gridctl's socket as network, so "no
/// network" is its proxy with no host allowed.
void add_sandbox(Program& program, const Account& account, const AgentOrder& order) {
  if (account.sandbox != Sandbox::off && account.network) {
    // Grid's own holds it to the same, and not every system allows one sandbox inside another.
    add_arguments(program, {"--sandbox", "danger-full-access"});
    return;
  }
  const bool executes = order.access == Access::act;
  if (executes && account.network) {
    add_arguments(program, {"--sandbox", "workspace-write"});
    set(program, "sandbox_workspace_write.network_access", "true");
    return;
  }
  if (!account.network) set(program, "features.network_proxy", "true");
  set(program, "default_permissions", R"("grid")");
  set(program, "permissions.grid",
      fmt::format(R"({{extends=":{}",network={{enabled=true{}}}}})",
                  executes ? "workspace" : "read-only",
                  account.network ? "" : ",dangerously_allow_all_unix_sockets=true"));
}

/// If the user trusts the repository, codex starts the hooks and MCP servers in the worktree's
/// .codex, and reads the worktree's AGENTS.md.
void add_instructions(Program& program, const AgentOrder& order) {
  const Json settings = codex_settings(program.argv, program.environment);
  set(program, "projects",
      fmt::format(R"({{{}={{trust_level="untrusted"}}}})",
                  json_string(real_path(order.worktree).native())));
  set(program, "project_doc_max_bytes", "0");
  if (order.guidance.instructions.empty()) return;
  const std::string both = fmt::format("{}\n\n{}", text_in(settings, "developer_instructions"),
                                       order.guidance.instructions);
  set(program, "developer_instructions", json_string(trim(both)));
}

void add_grids_tools(Program& program) {
  std::vector<std::string> names;
  for (const std::string_view name : mcp_variables) names.push_back(json_string(name));
  set(program, "mcp_servers.grid",
      fmt::format(R"({{command={},args=["mcp"],env_vars=[{}],{}}})",
                  json_string(gridctl_path().native()), join(names, ","),
                  R"(default_tools_approval_mode="approve")"));
}

}  // namespace

void add_codex_options(Program& program, const Account& account, const AgentOrder& order) {
  if (!order.is_interactive) add_arguments(program, {"exec", "--json"});
  // A resumed thread forgets its model and effort, and would return to its first folder.
  add_arguments(program, {"--cd", order.worktree});
  // A role that may not see the code works in a plain folder.
  if (!order.is_interactive) add_arguments(program, {"--skip-git-repo-check"});
  if (!order.model.empty()) add_arguments(program, {"--model", order.model});
  if (order.effort) set(program, "model_reasoning_effort", json_string(name_of(*order.effort)));

  set(program, "approval_policy", R"("never")");
  set(program, "allow_login_shell", "false");  // A login shell resets PATH, and loses gridctl.
  set(program, "features.unbounded_connection_retries", "false");
  if (may_search_web(account, order)) {
    set(program, "web_search", R"("live")");
  } else if (!account.web_search || !account.network) {
    set(program, "web_search", R"("disabled")");
  }
  add_sandbox(program, account, order);
  add_instructions(program, order);
  add_grids_tools(program);

  if (!order.resumes.empty()) add_arguments(program, {"resume", order.resumes});
  if (!order.is_interactive) add_arguments(program, {"-"});
}

}  // namespace grid
