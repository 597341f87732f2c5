#include "effects/agents/agent.hpp"

#include <fmt/core.h>

#include "effects/agents/command_lines.hpp"
#include "effects/agents/login/api_access.hpp"
#include "effects/process/environment.hpp"

namespace grid {
namespace {

Environment environment_of(const AgentAccount& account, const Environment& daemon) {
  const ApiAccess api = api_access_of(account, daemon);
  std::vector<std::string> passed = account.account.pass_env;
  add_all(passed, api.passed);
  // The sandbox has a proxy of its own, which goes through the user's.
  if (account.account.sandbox == Sandbox::off) {
    add_all(passed,
            {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"});
  }
  Environment inherited = inheritable(daemon, passed);
  for (const std::string& name : api.kept_back) {
    if (!contains(passed, name)) inherited.erase(name);
  }
  Environment variables = account.env;
  variables.merge(inherited);
  return variables;
}

std::string how_to_get(const AgentAccount& account) {
  if (!account.command.empty() || needs_a_command(account.account.kind)) {
    return fmt::format(R"(check "command" of the account "{}" in the workspace's config.json)",
                       account.account.name);
  }
  return account.account.kind == AccountKind::claude
             ? "install it with: npm install -g @anthropic-ai/claude-code"
             : "install it with: npm install -g @openai/codex";
}

}  // namespace

std::vector<std::string> command_of(const AgentAccount& account) {
  if (!account.command.empty() || needs_a_command(account.account.kind)) return account.command;
  return {std::string(name_of(account.account.kind))};
}

Program agent_program(const AgentAccount& account, const AgentOrder& order,
                      const Environment& daemon) {
  Program program{.argv = command_of(account),
                  .folder = order.worktree,
                  .environment = environment_of(account, daemon)};
  switch (account.account.kind) {
    case AccountKind::claude:
      add_claude_options(program, account.account, order);
      break;
    case AccountKind::codex:
      add_codex_options(program, account.account, order);
      break;
    case AccountKind::acp:
      add_acp_client(program, account.account, order);
      break;
    case AccountKind::command:
      break;
  }
  return program;
}

std::vector<std::string> withheld_from(const AgentAccount& account, const Environment& daemon) {
  const Environment given = environment_of(account, daemon);
  std::vector<std::string> names = withheld_names(daemon, {});
  add_all(names, api_access_of(account, daemon).kept_back);
  std::erase_if(names, [&](const std::string& name) {
    return given.contains(name) || !daemon.contains(name);
  });
  return names;
}

std::string who_pays(const AgentAccount& account, const Environment& daemon) {
  return api_access_of(account, daemon).payer;
}

Result<fs::path> locate_agent(const AgentAccount& account, std::string_view path) {
  const std::vector<std::string> command = command_of(account);
  if (command.empty()) {
    return bad_input("no_agent", "the account names no program", how_to_get(account));
  }
  const fs::path name = command.front();
  // It lies in the worktree, which may not exist yet.
  if (name.is_relative() && name.has_parent_path()) return name;
  if (auto found = find_program(name.native(), path)) return *found;
  return failed("no_agent",
                fmt::format("the agent {} is not {}", name.native(),
                            name.is_absolute() ? "an executable file" : "on PATH"),
                how_to_get(account));
}

Result<> check_login(const AgentAccount& account, const Guidance& guidance,
                     const Environment& of_the_run) {
  if (guidance.unused_key.empty()) return {};
  const ApiAccess api = api_access_of(account, of_the_run);
  if (!api.is_subscription_abroad) return {};
  return failed(
      "wrong_payer",
      fmt::format("Grid takes no key from {}, so the run would use {}", guidance.unused_key,
                  api.payer),
      fmt::format(R"(put the key in your own claude settings, or in "env" of the account "{}")",
                  account.account.name));
}

}  // namespace grid
