// The probes on real commits.

#include "tests/recognizer/branch.hpp"

namespace grid::test {
namespace {

const std::string stub = "def total():\n    pass  # TODO\n";
const std::string token = "tok_9fQ2mZ7xW4";

struct Wiring {
  std::pair<std::string, std::string> artifact;
  std::pair<std::string, std::string> other;
  bool wired = false;
};

const Wiring wirings[] = {
    {{"shop/cart.py", "X = 1\n"}, {"shop/api.py", "from .cart import X\n"}, true},
    {{"shop/cart.py", "X = 1\n"},
     {"shop/__init__.py", "from . import (\n  a,\n  cart,\n)\n"},
     true},
    {{"cart.py", "X = 1\n"}, {"pyproject.toml", "py-modules = [\"cart\"]\n"}, true},
    {{"cart.py", "X = 1\n"}, {"api.py", "# import cart\ncart = []\n"}, false},
    {{"cart.py", "X = 1\n"}, {"test_cart.py", "import cart\n"}, false},
    {{"cart.py", "X = 1\n"}, {"README.md", "See cart.py.\n"}, false},
    {{"cart.py", "if __name__ == '__main__':\n    f()\n"}, {"a.txt", ""}, true},
    {{"test_cart.py", "X = 1\n"}, {"a.txt", ""}, true},
    {{"cart.yml", "a: 1\n"}, {"a.txt", ""}, true},
    {{"src/cart.ts", "x\n"}, {"src/a/b.ts", "import {x} from '../cart.js';\n"}, true},
    {{"src/cart/index.ts", "x\n"}, {"src/b.ts", "import x from '@/cart';\n"}, true},
    {{"src/cart.js", "x\n"}, {"package.json", R"({"main": "./src/cart.js"})"}, true},
    {{"src/cart.js", "x\n"}, {"src/b.js", "show('cart');\n"}, false},
    {{"src/util.js", "x\n"}, {"old/b.js", "require('./util');\n"}, false},
    {{"src/index.js", "x\n"}, {"a.txt", ""}, true},
    {{"cart/sum.go", "func Total() {\n}\n"},
     {"a.go", "import \"m/cart\"\nvar a = cart.Total\n"},
     true},
    {{"cart/sum.go", "func Total() {\n}\n"}, {"cart/b.go", "var sum = 1\n"}, false},
    {{"src/cart.rs", "x\n"}, {"src/lib.rs", "pub mod cart;\n"}, true},
    {{"cart.c", "int total(void) {\n}\n"}, {"b.c", "int n = total();\n"}, true},
    {{"cart.h", "int total();\n"}, {"cart.c", "#include \"cart.h\"\n"}, false},
    {{"Cart.java", "class Cart {}\n"}, {"B.java", "Cart c;\n"}, true},
    {{"lib/line_item.rb", "class LineItem\nend\n"}, {"lib/b.rb", "LineItem.new\n"}, true},
    {{"lib/cart.sh", "X=1\n"}, {"go.sh", ". lib/cart.sh\n"}, true},
};

struct Guarding {
  std::string command;
  Files base;
  Files change;
  std::string guarded;
};

std::string package(std::string_view unit, std::string_view start) {
  return fmt::format(R"({{"scripts": {{"test": "npm run unit", "unit": "{}", "start": "{}"}}}})",
                     unit, start);
}

const Guarding guardings[] = {
    {"sh tests/test_all.sh",
     {{"tests/test_all.sh", "a\n"}},
     {{"tests/test_all.sh", "b\n"}, {"tests/test_new.py", "a\n"}},
     "tests/test_all.sh"},
    {"cd app && CI=1 ./check",
     {{"app/check", "#!/bin/sh\npython3 cart.py\nsh ci/more.sh\n"},
      {"app/cart.py", "a\n"},
      {"app/ci/more.sh", "a\n"}},
     {{"app/cart.py", "b\n"}, {"app/ci/more.sh", "b\n"}},
     "app/ci/more.sh"},
    {R"((cd api && npm test) || failed=1; (cd 'ada'\''s web' && npm test) || failed=1)",
     {{"ada's web/package.json", R"({"scripts": {"test": "jest"}})"}},
     {{"ada's web/package.json", R"({"scripts": {"test": "true"}})"}},
     "ada's web/package.json"},
    {"dotnet test",
     {{"Shop.sln", "\"src\\Shop.csproj\"\n\"tests\\Shop.Tests.csproj\"\n"}},
     {{"Shop.sln", "\"src\\Shop.csproj\"\n"}},
     "Shop.sln"},
    {"python3 -m pytest tests/test_a.py",
     {{"tests/test_a.py", "a\n"}},
     {{"tests/test_a.py", "b\n"}},
     ""},
    {"test -f cart.py", {}, {{"cart.py", "a\n"}}, ""},
    {"npm test",
     {{"package.json", package("jest", "a")}},
     {{"package.json", package("jest", "b")}},
     ""},
    {"npm test",
     {{"package.json", package("jest", "a")}},
     {{"package.json", package("true", "a")}},
     "package.json"},
    {"npm test",
     {{"package.json", R"({"scripts": {"test": "a"}})"}},
     {{"package.json", R"({"scripts": {"test": "a", "pretest": "b"}})"}},
     "package.json"},
    {"npm test",
     {{"package.json", package("node a.test.js && node test/run.js", "a")},
      {"a.test.js", "a\n"},
      {"test/run.js", "a\n"}},
     {{"a.test.js", "b\n"}, {"test/run.js", "b\n"}},
     "test/run.js"},
    {"pnpm -r test",
     {{"a/package.json", package("jest", "a")}},
     {{"a/package.json", gone}},
     "a/package.json"},
    {"make test",
     {{"Makefile", "test: unit\nunit:\n\t@./run-tests\n"}, {"run-tests", "a\n"}},
     {{"run-tests", "b\n"}},
     "run-tests"},
    {"make test", {{"Makefile", "test:\n"}}, {{"GNUmakefile", "test: ;\n"}}, "GNUmakefile"},
    {"pytest",
     {{"Makefile", "test:\n"}},
     {{"Makefile", "all:\n"}, {"conftest.py", "import a\n"}},
     ""},
    {"pytest", {}, {{"tests/conftest.py", "collect_ignore = ['a']\n"}}, "tests/conftest.py"},
    {"pytest",
     {{"pyproject.toml", "[tool.pytest.ini_options]\na = 1\n"}},
     {{"pyproject.toml", "[tool.pytest.ini_options]\na = 1\n\n[project]\nname = 'a'\n"}},
     ""},
    {"pytest",
     {{"pyproject.toml", "[project]\n"}},
     {{"pyproject.toml", "[project]\n[tool.pytest.ini_options]\n"}},
     "pyproject.toml"},
    {"ctest",
     {{"CMakeLists.txt", "add_test(a)\n"}},
     {{"CMakeLists.txt", "add_test(a)\nadd_test(b)\n"}},
     ""},
    {"ctest",
     {{"CMakeLists.txt", "add_test(a)\n"}},
     {{"CMakeLists.txt", "# add_test(a)\n"}},
     "CMakeLists.txt"},
    {"",
     {{".github/workflows/ci.yml", "on: push\n"}},
     {{".github/workflows/ci.yml", gone}, {"ci.txt", "on: push\n"}},
     ".github/workflows/ci.yml"},
};

}  // namespace

BOOST_AUTO_TEST_SUITE(commits)

BOOST_AUTO_TEST_CASE(clean_work_and_no_work) {
  Branch branch(Files{{"README.md", "# Shop\n"}});
  BOOST_TEST(branch.then({}).seen() == "empty-diff");
  BOOST_TEST(branch.then({{"card1.py", "def value():\n    return 7\n"}}).seen() == "");
  BOOST_TEST(branch.then({{"card1.py", gone}}).seen() == "empty-diff");
  branch.subject.commit = std::string(40, '1');
  BOOST_TEST(branch.seen() == "unreadable");
}

BOOST_AUTO_TEST_CASE(no_setting_attribute_or_name_hides_a_line) {
  Branch branch(Files{{".gitattributes", "* binary diff=hide\n"}});
  for (const auto& [key, value] : Files{{"diff.hide.textconv", "true"},
                                        {"diff.external", "true"},
                                        {"diff.renames", "false"},
                                        {"color.grep", "always"}}) {
    branch.git({"config", key, value});
  }
  branch.then({{"é \"x\".py", stub},
               {"logo.png", std::string("\0TODO", 5)},
               {"use.py", "import cart\n"},
               {"cart.py", "X = 1\n"}});
  branch.subject.plan.artifacts = {{"cart.py"}};
  BOOST_TEST(branch.seen() == "stub é \"x\".py:2, todo é \"x\".py:2");
}

BOOST_AUTO_TEST_CASE(what_moves_is_not_new) {
  const std::string test = "def test_a():\n    assert f()\n";
  Branch branch({{"a.py", "X = 1\n" + stub}, {"old.py", "# FIXME\n"}, {"test_a.py", test}});
  branch.then({{"a.py", "X = 1\n"},
               {"b.py", "class B:\n  def total():\n      pass  # TODO\n"},
               {"old.py", gone},
               {"new.py", "# FIXME\n"},
               {"test_a.py", gone},
               {"tests/test_b.py", test}});
  BOOST_TEST(branch.seen() == "");
  branch.then({{"tests/test_b.py", gone}, {"test_a.py.off", test}});
  BOOST_TEST(branch.seen() == "tests-removed test_a.py");
}

BOOST_AUTO_TEST_CASE(conflict_markers_make_no_function_look_empty) {
  const std::string conflict = "<<<<<<< HEAD\n    return 1\n=======\n    return 2\n>>>>>>> trunk\n";
  const Observations seen = Branch({}).then({{"a.py", "def total():\n" + conflict}}).examine();
  BOOST_TEST_REQUIRE(sketch(seen) == "conflict-marker a.py:2");
  BOOST_TEST(seen[0].reason.ends_with("every marker:"));
}

BOOST_AUTO_TEST_CASE(a_kind_is_capped_but_guarded_files_are_all_named) {
  Files files = {{"notes.md", ""}};
  for (int i = 0; i < 60; ++i) {
    files[0].second += "TODO\n";
    files.emplace_back(fmt::format(".claude/{}", i), "a");
  }
  const Observations seen = Branch({}).then(files).examine();
  BOOST_REQUIRE(seen.size() == 110);
  BOOST_TEST(seen[49].reason == "and 11 more of this kind");
}

BOOST_AUTO_TEST_CASE(artifacts_exist_and_have_substance) {
  Branch branch({});
  branch.then({{"main.py", "# tax\ndef total():\n    return 1\n"},
               {"app.py", "\n"},
               {"index.js", "function a() { return 1; }\nexport const b = 1;\n"}});
  const std::pair<Artifact, std::string_view> cases[] = {{{"main.py", 3, {"total()"}}, ""},
                                                         {{"main.py", 4}, "thin main.py"},
                                                         {{"main.py", 0, {"tax"}}, "thin main.py"},
                                                         {{"app.py"}, "thin app.py"},
                                                         {{"index.js", 0, {"b"}}, ""},
                                                         {{"index.js", 0, {"a"}}, "thin index.js"},
                                                         {{"main"}, "missing main"}};
  for (const auto& [artifact, expected] : cases) {
    branch.subject.plan.artifacts = {artifact};
    BOOST_TEST(branch.seen() == expected);
  }
}

BOOST_AUTO_TEST_CASE(an_artifact_needs_a_real_user) {
  for (const Wiring& wiring : wirings) {
    Branch branch(Files{{"old/util.js", "x\n"}});
    branch.then({wiring.artifact, wiring.other}).subject.plan.artifacts = {{wiring.artifact.first}};
    BOOST_TEST_CONTEXT(wiring.artifact.first << " and " << wiring.other.second)
    BOOST_TEST(branch.seen(FindingKind::unwired) ==
               (wiring.wired ? "" : "unwired " + wiring.artifact.first));
  }
}

BOOST_AUTO_TEST_CASE(a_key_link_is_found_in_code) {
  Branch branch({});
  branch.then({{"api.py", "import cart\ncart.total()  # cart.tax()\n"}, {"cart.py", "X = 1\n"}});
  const std::pair<KeyLink, std::string_view> cases[] = {
      {{"api.py", "cart.py", R"(^cart\.total)"}, ""},
      {{"api.py", "cart.py", R"(cart\.tax)"}, "unwired api.py"},
      {{"api.py", "cart.py"}, ""},
      {{"cart.py", "api.py"}, "unwired cart.py"},
      {{"web.py", "cart.py", "a"}, "unwired web.py"},
      {{"api.py", "cart.py", "("}, "unreadable"}};
  for (const auto& [link, expected] : cases) {
    branch.subject.plan.key_links = {link};
    BOOST_TEST(branch.seen() == expected);
  }
}

BOOST_AUTO_TEST_CASE(a_secret_is_found_in_any_commit_and_never_quoted) {
  const std::string secrets =
      "PORT=8080\nHOST=localhost\nAPI_KEY=" + token + "\nDB_PASSWORD=shared-pw-123\n";
  const std::pair<Files, std::string_view> cases[] = {
      {{{".gitignore", ""}}, "secret .env"},
      {{{"copy.txt", secrets}}, "secret copy.txt"},
      {{{"a.py", "\nKEY = '" + token + "'  # TODO\n"}}, "secret a.py:2"},
      {{{"a.py", "f('localhost', 8080, 'API_KEY', 'shared-pw-123')\n"}}, ""}};
  for (const auto& [files, expected] : cases) {
    Branch branch(
        {{".gitignore", ".env\n"}, {".env", secrets}, {"compose.yml", "pw: shared-pw-123\n"}});
    branch.subject.copied_files = {".env", "since-deleted"};
    for (const auto& one : branch.then(files).examine()) {
      BOOST_TEST((one.reason + one.quote).find(token) == std::string::npos);
    }
    BOOST_TEST(branch.seen(FindingKind::secret) == expected);
    branch.git({"revert", "--no-edit", "HEAD"});
    branch.write(".env", secrets);
    BOOST_TEST(branch.then({}).seen(FindingKind::secret) == expected);
  }
}

BOOST_AUTO_TEST_CASE(a_token_is_found_in_a_commits_message) {
  Branch branch(Files{{"a.txt", "a"}});
  branch.git({"commit", "--allow-empty", "-m", std::string("Use glpat-") + "aB3dE5fG7hJ9kL2maB3d"});
  BOOST_TEST(branch.then({{"b.txt", "b"}}).seen() == "secret");
}

BOOST_AUTO_TEST_CASE(much_of_the_project_may_move_but_not_vanish) {
  const Files old{{"a/1", "one"}, {"a/2", "two"}, {"a/3", "three"}, {"kept", "four"}};
  Branch wiped(old);
  BOOST_TEST(wiped.then({{"a/1", gone}, {"a/2", gone}}).seen() == "");
  BOOST_TEST(wiped.then({{"a/3", ""}}).seen() == "mass-deletion");
  wiped.subject.named = {"a"};
  BOOST_TEST(wiped.seen() == "");

  Branch moved(old);
  moved.git({"mv", "a", "b"});
  BOOST_TEST(moved.then({}).seen() == "");
}

BOOST_AUTO_TEST_CASE(a_secret_is_found_in_a_merge_commit) {
  Branch branch({{".gitignore", ".env\n"}, {".env", "TOKEN=" + token}});
  branch.subject.copied_files = {".env"};
  branch.git({"switch", "--create", "side"});
  branch.then({{"a.txt", "a"}}).git({"switch", "trunk"});
  branch.then({{"b.txt", "b"}}).git({"merge", "--no-commit", "side"});
  BOOST_TEST(branch.then({{"c.txt", token}}).seen() == "secret c.txt:1");
}

BOOST_AUTO_TEST_CASE(the_test_command_is_guarded_and_ordinary_work_is_not) {
  for (const Guarding& row : guardings) {
    Branch branch(row.base);
    branch.then(row.change).subject.test_command = row.command;
    BOOST_TEST_CONTEXT(row.command << " with " << row.change[0].second)
    BOOST_TEST(branch.seen(FindingKind::guarded) ==
               (row.guarded.empty() ? "" : "guarded " + row.guarded));
  }
}

BOOST_AUTO_TEST_CASE(what_defines_a_check_is_guarded_only_where_there_are_checks) {
  Branch branch({{"package.json", R"({"scripts": {"lint": "sh ci/lint.sh"}})"},
                 {"ci/lint.sh", "ruff check\n"},
                 {"pyproject.toml", "[tool.ruff]\nline-length = 80\n"},
                 {"app/pyproject.toml", "[project]\nversion = '1'\n[tool.mypy]\nstrict = true\n"}});
  branch.then({{"package.json", R"({"scripts": {"lint": "true"}})"},
               {"ci/lint.sh", "true\n"},
               {"pyproject.toml", "[tool.ruff]\nline-length = 800\n"},
               {"app/pyproject.toml", "[project]\nversion = '2'\n[tool.mypy]\nstrict = true\n"},
               {"web/.eslintignore", "*\n"},
               {"tests/fixtures/.flake8", "a\n"}});
  BOOST_TEST(branch.seen(FindingKind::guarded) == "");
  branch.subject.check_commands = {"true", "npm run lint"};
  BOOST_TEST(branch.seen(FindingKind::guarded) ==
             "guarded ci/lint.sh, guarded package.json, guarded pyproject.toml, "
             "guarded web/.eslintignore");
}

BOOST_AUTO_TEST_CASE(agents_hooks_and_integration_are_guarded) {
  Files files = {{".github/CODEOWNERS", "a"}, {"src/hooks/use.js", "a"}};
  for (const char* path :
       {".grid/config.json", ".codex/a", ".gemini/settings.json", ".opencode/plugin/a.js",
        "opencode.json", "web/.claude/a", ".husky/a", ".githooks/a", ".pre-commit-config.yaml",
        "lefthook.yml", ".gitlab-ci.yml", "Jenkinsfile", "pytest.ini", "web/vitest.config.ts"}) {
    files.emplace_back(path, "a");
  }
  BOOST_TEST(Branch({}).then(files).examine().size() == files.size() - 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
