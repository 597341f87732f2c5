// Which version of its agent an account has, and whether that will do.

#include <fmt/core.h>
#include <sys/stat.h>

#include <mutex>

#include "effects/agents/command_lines.hpp"
#include "effects/agents/login/cli.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

struct Need {
  const char* program;
  const char* version;
  const char* package;
};

/// Each is the oldest that was seen to do all that Grid asks of it.
std::optional<Need> need_of(const AgentAccount& account) {
  if (account.account.kind == AccountKind::claude) {
    // An older one lets commands reach the hosts that the user's settings allow.
    return Need{"claude", account.account.network ? "2.1.111" : "2.1.219",
                "@anthropic-ai/claude-code"};
  }
  if (account.account.kind == AccountKind::codex) return Need{"codex", "0.131.0", "@openai/codex"};
  // Behind a wrapper, the version may be the wrapper's.
  const bool is_opencode =
      cli_of(account) == Cli::opencode && fs::path(account.command.front()).stem() == "opencode";
  if (is_opencode) return Need{"opencode", "1.2.0", "opencode-ai"};
  return std::nullopt;
}

std::string version_said(const AgentAccount& account, const Environment& variables) {
  // This runs outside the sandbox, so it must take nothing from a worktree.
  Program question{.argv = command_of(account),
                   .folder = "/",
                   .environment = variables,
                   .deadline = std::chrono::seconds(20)};
  question.argv.emplace_back("--version");
  const Result<Finished> answer = run_to_end(question);
  static const RE2 number(R"((?:^|\s)v?(\d{1,9}\.\d{1,9}[\w.+-]{0,20})(?:\s|$))");
  std::string version;
  if (answer && answer->ok()) partial_match(answer->out, number, &version);
  return version;
}

/// Differs once the program has been updated.
std::string describe_installation(const AgentAccount& account, const Environment& variables) {
  const std::vector<std::string> command = command_of(account);
  const fs::path program =
      real_path(find_program(command.front(), value_of(variables, "PATH")).value_or(""));
  struct stat status {};
  ::stat(program.c_str(), &status);
  return fmt::format("{} {} {}.{} {}", program.native(), status.st_ino, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec, join(command, " "));
}

}  // namespace

bool is_older(std::string_view version, std::string_view than) {
  const auto numbers = [](std::string_view text) {
    std::vector<std::uint64_t> found;
    for (const std::string_view part : split(text.substr(0, text.find_first_of("-+")), '.')) {
      found.push_back(parse_count(part).value_or(0));
    }
    return found;
  };
  // A build from source calls itself 0.0.0.
  return !version.empty() && !version.starts_with("0.0.0") && numbers(version) < numbers(than);
}

Result<std::string> check_version(const AgentAccount& account, const Environment& variables) {
  const std::optional<Need> need = need_of(account);
  if (!need) return "";
  // Asking takes an agent as long as starting does, so what it has said is kept.
  static std::mutex mutex;
  static std::map<std::string, std::string> said;
  const std::string installation = describe_installation(account, variables);
  std::unique_lock lock(mutex);
  // One that is too old is asked again: behind a wrapper, an update changes no file that is seen.
  if (!said.contains(installation) || is_older(said[installation], need->version)) {
    lock.unlock();
    std::string answer = version_said(account, variables);
    lock.lock();
    said[installation] = std::move(answer);
  }
  const std::string version = said[installation];
  if (!is_older(version, need->version)) return version;
  return failed("old_agent",
                fmt::format("{} {} is too old: Grid needs version {} or later", need->program,
                            version, need->version),
                fmt::format("update it, as with: npm install -g {}@latest", need->package));
}

Result<std::string> installed_version(const AgentAccount& account, const Environment& variables) {
  if (account.account.kind == AccountKind::command) return "";
  return need_of(account) ? check_version(account, variables) : version_said(account, variables);
}

}  // namespace grid
