#include "effects/agents/agent.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

struct Desk {
  Scratch worktree;
  AgentAccount account{{.name = "work", .network = true, .web_search = true}};
  AgentOrder order{.worktree = worktree.path()};
  Environment daemon = {{"HOME", "/home/a"},
                        {"ANTHROPIC_API_KEY", "stray"},
                        {"OPENAI_API_KEY", "stray"},
                        {"CLAUDE_CODE_OAUTH_TOKEN", "own"}};

  Program program() const { return agent_program(account, order, daemon); }
  std::string line() const { return join(program().argv, " "); }

  std::string option(const std::string& name) const {
    const std::vector<std::string> argv = program().argv;
    const auto found = std::find(argv.begin(), argv.end(), name);
    return found == argv.end() ? "" : *std::next(found);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(programs, Desk)

BOOST_AUTO_TEST_CASE(a_stray_key_is_withheld_and_only_claude_gets_its_subscription) {
  BOOST_TEST(program().environment.contains("CLAUDE_CODE_OAUTH_TOKEN"));
  BOOST_TEST(!program().environment.contains("ANTHROPIC_API_KEY"));
  BOOST_TEST(join(withheld_from(account, daemon), " ") == "ANTHROPIC_API_KEY OPENAI_API_KEY");
  BOOST_TEST(has(who_pays(account, daemon), "subscription"));
  BOOST_TEST(who_pays(account, {}) == "your Claude login");

  account.account.kind = AccountKind::codex;
  BOOST_TEST((program().environment == Environment{{"HOME", "/home/a"}}));
  BOOST_TEST(who_pays(account, daemon) == "your Codex login");
}

BOOST_AUTO_TEST_CASE(the_account_passes_and_sets_variables) {
  account.account.pass_env = {"ANTHROPIC_API_KEY"};
  account.env = {{"HOME", "/other"}, {"CLAUDE_CODE_MAX_RETRIES", "7"}, {"OPENAI_API_KEY", "set"}};
  BOOST_TEST(program().environment.at("ANTHROPIC_API_KEY") == "stray");
  BOOST_TEST(program().environment.at("HOME") == "/other");
  BOOST_TEST(program().environment.at("CLAUDE_CODE_MAX_RETRIES") == "7");
  BOOST_TEST(withheld_from(account, daemon).empty());
  BOOST_TEST(who_pays(account, daemon) == "the API key in ANTHROPIC_API_KEY");
}

BOOST_AUTO_TEST_CASE(codex_resumes_for_a_person_and_still_distrusts_the_worktree) {
  account.account.kind = AccountKind::codex;
  order.resumes = "abc";
  order.is_interactive = true;
  BOOST_TEST(line().starts_with("codex --cd "));
  BOOST_TEST(line().ends_with(" resume abc"));
  BOOST_TEST(has(line(), R"(trust_level="untrusted")"));
}

BOOST_AUTO_TEST_CASE(claude_gets_the_order) {
  BOOST_TEST(option("--model") + option("--resume") + option("--max-budget-usd") == "");
  order.model = "opus";
  order.effort = Effort::xhigh;
  order.resumes = "abc";
  order.cap = Money{1'050'000};
  BOOST_TEST(has(line(), "--model opus --effort xhigh --resume abc --max-budget-usd 1.050000"));
  BOOST_TEST(program().folder == worktree.path());
  order.cap = Money{-5};
  BOOST_TEST(option("--max-budget-usd") == "0.000001");
}

BOOST_AUTO_TEST_CASE(claude_gets_the_effort_in_the_variable_that_outranks_its_flag) {
  order.effort = Effort::low;
  BOOST_TEST(has(option("--settings"), R"("CLAUDE_CODE_EFFORT_LEVEL":"low")"));
  order.effort.reset();
  BOOST_TEST(!has(line(), "EFFORT"));
}

BOOST_AUTO_TEST_CASE(a_command_of_claudes_may_last_as_long_as_the_run) {
  order.deadline = std::chrono::hours(2);
  BOOST_TEST(program().environment["BASH_MAX_TIMEOUT_MS"] == "7200000");
  order.deadline = std::chrono::days(365);
  BOOST_TEST(program().environment["BASH_MAX_TIMEOUT_MS"] == "2147483647");
  daemon["BASH_MAX_TIMEOUT_MS"] = "5000";
  BOOST_TEST(program().environment["BASH_MAX_TIMEOUT_MS"] == "5000");
}

BOOST_AUTO_TEST_CASE(no_effort_is_passed_when_the_run_inherits_it) {
  order.effort.reset();
  BOOST_TEST(!has(line(), "effort"));
  account.account.kind = AccountKind::codex;
  BOOST_TEST(!has(line(), "effort"));
}

BOOST_AUTO_TEST_CASE(claudes_tools_follow_the_order_and_the_account) {
  BOOST_TEST(has(option("--allowedTools"), "Edit,Write"));
  BOOST_TEST(option("--allowedTools").ends_with("WebFetch,Bash"));
  order.access = Access::research;
  BOOST_TEST(option("--allowedTools") ==
             "mcp__grid,Read,Glob,Grep,WebSearch,WebFetch,Bash(gridctl *)");
  order.access = Access::read;
  BOOST_TEST(option("--tools") == "Read,Glob,Grep,Bash");
  order.access = Access::research;
  account.account.web_search = false;
  BOOST_TEST(option("--tools") == "Read,Glob,Grep,Bash");

  order.access = Access::act;
  BOOST_TEST(!has(option("--settings"), "sandbox"));
  account.account.network = false;
  BOOST_TEST(has(option("--settings"), R"("failIfUnavailable":true)"));
  BOOST_TEST(!has(line(), "Web"));
}

BOOST_AUTO_TEST_CASE(codex_is_told_everything_again_when_it_resumes) {
  account.account.kind = AccountKind::codex;
  order.model = "gpt";
  order.resumes = "abc";
  BOOST_TEST(line().starts_with("codex exec --json"));
  BOOST_TEST(line().ends_with(" resume abc -"));
  BOOST_TEST(has(line(), R"(--model gpt -c model_reasoning_effort="medium")"));
  BOOST_TEST(option("--cd") == worktree.path().string());
  BOOST_TEST(option("--sandbox") == "workspace-write");
  BOOST_TEST(option("--add-dir") == "");
}

BOOST_AUTO_TEST_CASE(codexs_sandbox_follows_the_order_and_the_account) {
  account.account.kind = AccountKind::codex;
  order.access = Access::research;
  BOOST_TEST(has(line(), R"(extends=":read-only")"));
  BOOST_TEST(has(line(), R"(web_search="live")"));
  BOOST_TEST(option("--sandbox") == "");

  order.access = Access::act;
  account.account.network = false;
  BOOST_TEST(has(line(), R"(extends=":workspace")"));
  BOOST_TEST(has(line(), "features.network_proxy=true"));
  BOOST_TEST(has(line(), R"(web_search="disabled")"));
}

BOOST_AUTO_TEST_CASE(a_command_account_runs_its_command_as_it_is) {
  account.account.kind = AccountKind::command;
  BOOST_TEST(error_of(locate_agent(account, "/bin")).code == "no_agent");
  account.command = {"./my-agent", "--flag"};
  BOOST_TEST(line() == "./my-agent --flag");
  BOOST_TEST(must(locate_agent(account, "")) == "./my-agent");
  BOOST_TEST(must(installed_version(account, daemon)) == "");
}

BOOST_AUTO_TEST_CASE(an_agent_is_located_and_asked_for_its_version) {
  account.account.kind = AccountKind::codex;
  const std::string path = worktree.path();
  BOOST_TEST(has(error_of(locate_agent(account, path)).hint, "@openai/codex"));
  write_file(worktree / "codex", "#!/bin/sh\ntest \"$*\" = --version && echo codex-cli 1.2.3");
  fs::permissions(worktree / "codex", fs::perms::owner_all);
  daemon["PATH"] = path;
  BOOST_TEST(must(locate_agent(account, path)) == worktree / "codex");
  BOOST_TEST(must(check_version(account, daemon)) == "1.2.3");
}

BOOST_AUTO_TEST_CASE(an_agent_is_asked_again_only_while_what_it_said_is_too_old) {
  const fs::path said = worktree / "said";
  account.command = {"/bin/sh", "-c", "read -r version <\"$0\"; echo $version", said};
  write_file(said, "2.1.9\n");
  BOOST_TEST(error_of(check_version(account, daemon)).code == "old_agent");
  write_file(said, "2.1.150\n");
  BOOST_TEST(must(check_version(account, daemon)) == "2.1.150");
  write_file(said, "2.1.300\n");
  BOOST_TEST(must(check_version(account, daemon)) == "2.1.150");

  account.account.network = false;  // This needs a later one.
  BOOST_TEST(must(check_version(account, daemon)) == "2.1.300");
  account.account.network = true;
  BOOST_TEST(must(check_version(account, daemon)) == "2.1.300");
}

BOOST_AUTO_TEST_CASE(an_old_agent_is_refused_with_the_cure) {
  const auto check = [&](const std::string& said) {
    account.command = {"/bin/sh", "-c", "echo \"$0\"", said};
    return check_version(account, daemon);
  };
  const Error old = error_of(check("2.1.9 (Claude Code)"));
  BOOST_TEST(has(old.message, "claude 2.1.9 is too old"));
  BOOST_TEST(has(old.hint, "npm install -g @anthropic-ai/claude-code@latest"));
  BOOST_TEST(must(check("2.1.150 (Claude Code)")) == "2.1.150");
  BOOST_TEST(must(check("a wrapper that does not say")) == "");
  account.account.network = false;
  BOOST_TEST(error_of(check("2.1.150 (Claude Code)")).code == "old_agent");
  account.account.kind = AccountKind::codex;
  BOOST_TEST(error_of(check("codex-cli 0.46.0")).code == "old_agent");
  BOOST_TEST(must(check("codex-cli 0.131.0-alpha.2")) == "0.131.0-alpha.2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
