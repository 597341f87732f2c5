#include "effects/agents/guidance/guidance.hpp"

#include "events/support/text.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

struct Project {
  Scratch folder;
  AgentAccount account{{.network = true}};
  AgentOrder order{.worktree = folder / "tree"};
  std::map<std::string, std::string> base;
  std::set<std::string> own;

  void add_own(const std::string& path, const std::string& text) {
    write_file(folder / "checkout" / path, text);
    own.insert(path);
  }

  Program program() {
    ProjectFiles files{.read_committed = [&](const std::string& path) { return base.at(path); },
                       .own = own,
                       .own_folder = folder / "checkout",
                       .home = folder / "home"};
    for (const auto& [path, text] : base) files.committed.insert(path);
    order.guidance = must(prepare_guidance(account, files, folder / "guidance"));
    return agent_program(account, order, {{"HOME", folder / "home"}});
  }

  std::string told() {
    program();
    return content_of(order.guidance.file());
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(guidance, Project)

BOOST_AUTO_TEST_CASE(every_instruction_file_is_told_once_with_its_imports) {
  base = {{"CLAUDE.md", "TOP. See @docs/a.md, not `@docs/quoted.md`."},
          {"AGENTS.md", "TOP. See @docs/a.md, not `@docs/quoted.md`."},
          {"docs/a.md", "FIRST @../b\\ c.md"},
          {"b c.md", "SECOND @CLAUDE.md"},
          {"docs/quoted.md", "UNASKED"},
          {".claude/rules/go/style.md", "RULE"},
          {"api/AGENTS.md", "UNASKED"},
          {"api/AGENTS.override.md", "BELOW"}};
  const std::string text = told();
  for (const char* part : {"FIRST", "SECOND", "RULE", "(for work in api/)\n\nBELOW"})
    BOOST_TEST(has(text, part));
  BOOST_TEST(text.find("TOP") == text.rfind("TOP"));
  BOOST_TEST(!has(text, "UNASKED"));
}

BOOST_AUTO_TEST_CASE(only_the_users_own_file_imports_from_outside_the_project) {
  write_file(folder / "home/private.md", "PRIVATE");
  write_file(folder / "checkout/.env", "PRIVATE");
  base = {{"CLAUDE.md", "@~/private.md @.env @../home/private.md"}};
  add_own("CLAUDE.local.md", "MINE @CLAUDE.md");
  BOOST_TEST((has(told(), "MINE") && !has(told(), "PRIVATE")));
  add_own("CLAUDE.local.md", "@~/private.md");
  BOOST_TEST(has(told(), "PRIVATE"));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_named_and_can_be_read) {
  account.account.kind = AccountKind::codex;
  write_file(folder / "home/.codex/config.toml", R"(developer_instructions = "THE_USERS")");
  base = {{"AGENTS.md", "TOP"}, {"api/AGENTS.md", std::string(200'000, '"')}};
  const std::string line = join(program().argv, " ");
  BOOST_TEST((has(line, "THE_USERS") && has(line, "TOP") && line.size() < 10'000U));
  const fs::path copy = paths_in(folder / "guidance/more").at(0);
  BOOST_TEST(has(line, "(for work in api/): " + copy.string()));
  BOOST_TEST(content_of(copy) == base["api/AGENTS.md"]);
}

BOOST_AUTO_TEST_CASE(claude_gets_the_deny_rules_and_no_other_setting) {
  order.effort.reset();
  base[".claude/settings.json"] =
      R"json({"permissions": {"deny": ["Read(/keys/**)"], "allow": ["Bash(rm *)"]}, "hooks": {}})json";
  add_own(".claude/settings.local.json",
          R"json({"permissions": {"deny": ["Bash(git push *)"]}})json");
  const std::string line = join(program().argv, " ");
  BOOST_TEST(has(line, R"json("permissions":{"deny":["Read(/keys/**)","Bash(git push *)"]}})json"));
  BOOST_TEST(has(line, "--disallowedTools=Read(/keys/**)"));
}

BOOST_AUTO_TEST_CASE(opencode_gets_the_projects_rules_in_their_order_and_grids_after_them) {
  account = {{.kind = AccountKind::acp, .network = true}, {"opencode", "acp"}};
  base = {{"opencode.jsonc", R"({"instructions": ["docs/**/*.md"], // Ours.
             "permission": {"webfetch": "deny", "edit": "allow", "bash": {"git log *": "deny", "a": "allow"}}})"},
          {"docs/style.md", "STYLE"}};
  BOOST_TEST(has(told(), "STYLE"));
  BOOST_TEST(
      program()
          .environment.at("OPENCODE_PERMISSION")
          .starts_with(
              R"({"webfetch":"deny","edit":"allow","bash":{"git log *":"deny","a":"allow"})"));
  order.access = Access::read;
  const std::string rules = program().environment.at("OPENCODE_PERMISSION");
  BOOST_TEST((has(rules, R"("edit":"deny")") && rules.ends_with(R"("git log *":"deny"}})")));
  BOOST_TEST(!has(rules, R"("a":)"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
