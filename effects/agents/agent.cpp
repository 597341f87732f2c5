#include "effects/agents/agent.hpp"

#include <fmt/core.h>

#include "effects/agents/command_lines.hpp"
#include "effects/process/environment.hpp"
#include "events/text.hpp"

namespace grid {
namespace {

constexpr const char* claude_subscription = "CLAUDE_CODE_OAUTH_TOKEN";
constexpr const char* codex_subscription = "CODEX_ACCESS_TOKEN";

std::vector<std::string> passed_names(const Account& account) {
  std::vector<std::string> names = account.pass_env;
  if (account.kind == AccountKind::claude) names.emplace_back(claude_subscription);
  if (account.kind == AccountKind::codex) names.emplace_back(codex_subscription);
  return names;
}

Environment environment_of(const AgentAccount& account, const Environment& daemon) {
  Environment variables = account.env;
  variables.merge(inheritable(daemon, passed_names(account.account)));
  return variables;
}

std::vector<std::string> command_of(const AgentAccount& account) {
  if (!account.command.empty() || needs_a_command(account.account.kind)) return account.command;
  return {std::string(name_of(account.account.kind))};
}

struct Payer {
  const char* variable;
  const char* words;
};

/// `payers` are in the order in which the CLI prefers them.
std::string first_payer(const Environment& variables, std::initializer_list<Payer> payers,
                        std::string_view login, const char* login_folder) {
  const auto value_of = [&](const char* name) {
    return variables.contains(name) ? variables.at(name) : "";
  };
  for (const Payer& payer : payers) {
    const std::string value = value_of(payer.variable);
    if (value.empty() || value == "0" || value == "false") continue;
    return fmt::format("{} {}", payer.words, payer.variable);
  }
  const std::string folder = value_of(login_folder);
  return folder.empty() ? fmt::format("your {} login", login)
                        : fmt::format("the {} login in {}", login, folder);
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
  std::vector<std::string> names = withheld_names(daemon, passed_names(account.account));
  std::erase_if(names, [&](const std::string& name) { return account.env.contains(name); });
  return names;
}

std::string who_pays(const AgentAccount& account, const Environment& daemon) {
  const Environment variables = environment_of(account, daemon);
  switch (account.account.kind) {
    case AccountKind::claude:
      return first_payer(variables,
                         {{"CLAUDE_CODE_USE_BEDROCK", "your AWS account, by"},
                          {"CLAUDE_CODE_USE_VERTEX", "your Google Cloud project, by"},
                          {"CLAUDE_CODE_USE_FOUNDRY", "your Azure account, by"},
                          {"ANTHROPIC_AUTH_TOKEN", "the token in"},
                          {"ANTHROPIC_API_KEY", "the API key in"},
                          {claude_subscription, "the Claude subscription in"}},
                         "Claude", "CLAUDE_CONFIG_DIR");
    case AccountKind::codex:
      return first_payer(variables,
                         {{"CODEX_API_KEY", "the API key in"},
                          {codex_subscription, "the ChatGPT subscription in"},
                          {"OPENAI_API_KEY", "the API key in"}},
                         "Codex", "CODEX_HOME");
    case AccountKind::acp:
    case AccountKind::command:
      break;
  }
  return "whatever its own command uses";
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

std::string ask_version(const AgentAccount& account, const Program& program) {
  return account.account.kind == AccountKind::codex ? installed_version(account, program) : "";
}

std::string installed_version(const AgentAccount& account, const Program& program) {
  if (account.account.kind == AccountKind::command) return {};
  Program question{.argv = command_of(account),
                   .folder = program.folder,
                   .environment = program.environment,
                   .deadline = std::chrono::seconds(5)};
  question.argv.emplace_back("--version");
  const Result<Finished> answer = run_to_end(question);
  if (!answer || !answer->ok()) return {};

  constexpr std::size_t longest = 40;
  const std::string line = one_line(answer->out);
  for (const std::string_view word : split(line, ' ')) {
    const bool is_number = !word.empty() && word.front() >= '0' && word.front() <= '9';
    if (is_number && word.size() <= longest) return std::string(word);
  }
  return {};
}

}  // namespace grid
