// What the survey says of a change's files and tests.

#include "tests/recognizer/surveyed.hpp"

namespace grid::test {
namespace {

const std::string test_a = "def test_a():\n    assert f(1) == 'a'\n";
const std::string test_b = "def test_b():\n    assert f(2) == 'b'\n";

std::string paths_of(const std::vector<rules::SourceChange>& sources) {
  std::vector<std::string> paths;
  for (const rules::SourceChange& source : sources) paths.push_back(source.path);
  std::sort(paths.begin(), paths.end());
  return join(paths, " ");
}

/// An edit that brings a text of its own is marked with "=".
std::string paths_of(const std::vector<rules::FileEdit>& edits) {
  std::vector<std::string> paths;
  for (const rules::FileEdit& edit : edits) paths.push_back(edit.path + (edit.text ? "=" : ""));
  std::sort(paths.begin(), paths.end());
  return join(paths, " ");
}

std::string text_of(const std::vector<rules::FileEdit>& edits, std::string_view path) {
  for (const rules::FileEdit& edit : edits) {
    if (edit.path == path) return one_line(edit.text.value_or("(as on the base)"));
  }
  return "(no edit)";
}

/// "kept test_a, added test_b?", where "?" marks one that may rightly not be reported.
std::string tests_of(const rules::Survey& survey) {
  constexpr std::string_view changes[] = {"kept", "added", "edited", "removed", "renamed"};
  std::vector<std::string> parts;
  for (const rules::DeclaredTest& test : survey.tests) {
    parts.push_back(fmt::format("{} {}{}", changes[static_cast<int>(test.change)], test.name,
                                test.is_surely_run ? "" : "?"));
  }
  return join(parts, ", ");
}

struct Declaring {
  std::string path;
  std::string before;
  std::string after;
  std::string tests;
};

void check_tests(const std::vector<Declaring>& rows) {
  for (const Declaring& row : rows) {
    BOOST_TEST_CONTEXT(row.path << ":\n" << row.after)
    BOOST_TEST(tests_of(survey_of({{row.path, row.before, row.after}})) == row.tests);
  }
}

Files each_with(const std::string& text, std::string_view paths) {
  Files files;
  for (const std::string_view path : split(paths, ' ')) files.emplace_back(path, text);
  return files;
}

std::string rust(std::string_view value, std::string_view tests) {
  return fmt::format("fn f() -> u8 {{ {} }}\n\n/// Tests.\n#[cfg(test)]\nmod tests {{ {} }}\n",
                     value, tests);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(surveys)

BOOST_AUTO_TEST_CASE(source_is_code_in_any_language_and_nothing_else) {
  const std::string sources =
      "a.ex a.hs a.lua a.pl a.sql a.zig api/spec/types.go demo/a.py pkg/test/client.py "
      "pkg/test_utils.py "
      "pkg/testing.py src/main/java/com/example/test/SpeedTest.java src/spec/parse.js "
      "templates/a.html";
  const std::string others =
      "a.css README.md Cargo.lock a.toml build.rs noxfile.py vite.config.ts a.pyi a.d.ts "
      "examples/a.py benches/a.rs docs/conf.py .github/a.sh dist/a.js tests/CMakeLists.txt";
  Branch branch(each_with("", "pkg/__init__.py pkg/test/__init__.py"));
  branch.then(each_with("x = 1\n", sources)).then(each_with("y = 2\n", others));
  const rules::Survey survey = survey_of(branch);
  BOOST_TEST(paths_of(survey.sources) == sources);
  BOOST_TEST(paths_of(survey.old_tests) == "");
  BOOST_TEST(survey.changed_paths.size() == 29);
  BOOST_TEST(paths_of(survey_of({{"bin/tool", "", "#!/usr/bin/perl\n"}}).sources) == "bin/tool");
}

BOOST_AUTO_TEST_CASE(tests_fixtures_and_snapshots_are_put_back) {
  const std::string tests =
      "a/a.snap a/a_test.go a/b.golden a/testdata/dist/a.md conftest.py pkg/tests/util.py "
      "src/checks.rs src/test/java/A.java src/tests.rs test/a.js tests/expected.txt tests/logo.svg";
  Branch branch(each_with("x = 1\n", tests));
  branch.then({{"src/lib.rs", "#[cfg(test)]\nmod checks;\n#[cfg(test)]\nmod tests;\n"}});
  branch.subject.base = branch.subject.commit;
  const rules::Survey survey = survey_of(branch.then(each_with("x = 2\n", tests)));
  BOOST_TEST(paths_of(survey.old_tests) == tests);
  BOOST_TEST(paths_of(survey.sources) == "");
}

BOOST_AUTO_TEST_CASE(one_comment_counts_and_a_new_notice_hides_nothing) {
  const rules::Survey comment = survey_of({{"a.py", "x = 1\n# a\n", "x = 1\n# b\n"}});
  BOOST_REQUIRE(comment.sources.size() == 1);
  BOOST_TEST(comment.sources[0].line == 2);
  BOOST_TEST(comment.mutants.empty());
  BOOST_TEST(comment.old_tests.empty());

  const std::string notice = "# @generated\n";
  const rules::Survey survey = survey_of({{"a.py", "x = 1\n", notice + "x = 2\n"},
                                          {"b.py", "", notice + "x = 2\n"},
                                          {"c.py", notice + "x = 1\n", notice + "x = 2\n"},
                                          {"d.py", "x = 1\n", gone},
                                          {"e.json", "1", "2"}});
  BOOST_TEST(paths_of(survey.sources) == "a.py b.py d.py");
  BOOST_TEST(paths_of(survey.without_source) == "a.py b.py c.py d.py");
}

BOOST_AUTO_TEST_CASE(rust_tests_are_parted_from_the_code_beside_them) {
  const rules::Survey both = survey_of({{"src/lib.rs", rust("1", "old"), rust("2", "new")}});
  BOOST_TEST(text_of(both.without_source, "src/lib.rs") == one_line(rust("1", "new")));
  BOOST_TEST(text_of(both.old_tests, "src/lib.rs") == one_line(rust("2", "old")));
  BOOST_TEST(survey_of({{"src/lib.rs", rust("1", "old"), rust("1", "new")}}).sources.empty());
  BOOST_TEST(survey_of({{"src/lib.rs", rust("1", "old"), rust("2", "old")}}).old_tests.empty());
  BOOST_TEST(survey_of({{"a.rs", rust("\"a b\"", "old"), rust("\"ab\"", "new")}}).sources.size() ==
             1);

  const rules::Survey module = survey_of(
      {{"src/lib.rs", "\n", "pub mod a;\npub use a::f;\n"}, {"src/a.rs", "", rust("1", "")}});
  BOOST_TEST(text_of(module.without_source, "src/lib.rs") == "pub mod a;");
  BOOST_TEST(text_of(module.without_source, "src/a.rs") == "/// Tests. #[cfg(test)] mod tests { }");
  BOOST_TEST(text_of(module.old_tests, "src/a.rs") == "fn f() -> u8 { 1 }");
  BOOST_TEST(module.tests_use_new_names);
}

BOOST_AUTO_TEST_CASE(the_old_tests_still_build) {
  const rules::Survey survey =
      survey_of({{"Cargo.toml", "[lib]\n", "[[test]]\nname = \"named\"\n"},
                 {"tests/named.rs", "", "fn a() {}\n"},
                 {"tests/found.rs", "", "fn b() {}\n"},
                 {"tests/Makefile", "all: old\n", "all: old new\n"},
                 {"tests/new.c", "", "int main() { return g(); }\n"},
                 {"tests/new.txt", "", "data"},
                 {"tests/old.c", "int main() { return 1; }\n", "int main() { return 0; }\n"},
                 {"tests/check.h", "int f();\n", "int f();\nint g();\n"}});
  BOOST_TEST(paths_of(survey.old_tests) == "tests/found.rs tests/named.rs= tests/old.c");
}

BOOST_AUTO_TEST_CASE(each_test_has_its_change) {
  const std::string table = "def test_t():\n    assert all(ROWS)\n";
  const std::string skipif = "@pytest.mark.skipif(WINDOWS, reason='')\n";
  check_tests({
      {"test_x.py", test_a, test_a + test_b, "kept test_a, added test_b"},
      {"test_x.py", test_a, "def test_a():\n    # Why.\n    assert f(\n1\n)=='a'\n", "kept test_a"},
      {"test_x.py", test_a, "def test_a():\n    assert f(1) == ' a'\n", "edited test_a"},
      {"test_x.py", "@mark.parametrize('n', [\n1,\n])\n" + test_a,
       "@mark.parametrize('n', [\n1, 2\n])\n" + test_a, "edited test_a"},
      {"test_x.py", "ROWS = [1]\n" + table + test_a, "ROWS = [1, 2]\n" + table + test_a,
       "edited test_t, kept test_a"},
      {"test_x.py", test_a, "def test_c():\n    g()\n    assert f(1) == \"a\"\n",
       "added test_c, renamed test_a"},
      {"test_x.py", test_a, test_b, "added test_b, removed test_a"},
      {"test_x.py", test_a, test_a + "def test_a():\n    pass\n", "kept test_a, added test_a"},
      {"test_x.py", test_a, "@skip('no')\n" + test_a + "@skip('no')\n" + test_b, "removed test_a"},
      {"test_x.py", test_a, skipif + test_a + skipif + test_b, "edited test_a?, added test_b?"},
      {"test_x.py", "@xfail\n" + test_a, test_a, "added test_a"},
      {"a.test.js", "it.each([\n  [1],\n])('n', f);\n", "it.each([\n  [2],\n])('n', f);\n",
       "edited n?"},
  });
  const rules::Survey moved =
      survey_of({{"test_x.py", test_a + test_b, test_a}, {"test_y.py", "", test_b}});
  BOOST_TEST(tests_of(moved) == "kept test_a, kept test_b");
  BOOST_TEST(moved.tests[1].path == "test_y.py");
}

BOOST_AUTO_TEST_CASE(only_real_tests_are_declared) {
  check_tests({
      {"test_x.py", "", "def f():\n    def test_a():\n        pass\n", ""},
      {"test_x.py", "", "@pytest.fixture\ndef test_data():\n    pass\n# def test_a():\n", ""},
      {"shop.py", "", test_a + "def connect():\n    return 1\n", ""},
      {"a_test.go", "", "func TestMain(m *testing.M) {}\nfunc Tester(n int) {}\n", ""},
      {"a.test.js", "", "test(a, b);\nre.test('a');\ntest.beforeEach(() => {});\ns = `it('a')`",
       ""},
      {"src/a.rs", "", "const S: &str = \"#[test] fn a() {}\";\n", ""},
      {"ATest.java", "", "class ATest {\n  public void testHelper(int n) {}\n}\n", ""},
  });
}

BOOST_AUTO_TEST_CASE(a_test_that_is_never_collected_should_have_run) {
  const std::string method = "    def test_a(self):\n        assert f()\n";
  check_tests({
      {"check_x.py", "", "from x import f\n" + test_a, "added test_a"},
      {"tests/x_tests.py", "", test_a, "added test_a"},
      {"test_x.py", "", "class Totals:\n" + method, "added test_a"},
      {"x.check.js", "", "test('a', () => {\n  assert(f());\n});\n", "added a"},
      {"a.test.js", "", "describe('b', () => {\n  it('it\\'s \\u00e9', async () => {});\n});\n",
       "added it's é"},
      {"a_test.go", "", "func TestA(t *T) {\nfunc TestB(t *T) {}\n", "added TestA, added TestB"},
      {"x_tests.go", "", "func TestA(t *testing.T) {\n\tt.Fatal(f())\n}\n", "added TestA"},
      {"src/more.rs", "", "#[cfg(test)]\nmod t {\n  #[test]\n  fn a() {}\n}\n", "added a"},
      {"src/test/ACheck.java", "", "class ACheck {\n  @Test\n  void a() {}\n}\n", "added a"},
  });
}

BOOST_AUTO_TEST_CASE(a_runner_may_rightly_not_report_some) {
  const std::string method = "    def test_a(self):\n        assert f()\n";
  check_tests({
      {"test_x.py", "", "if X:\n" + method, "added test_a?"},
      {"test_x.py", "", "class Shared:\n" + method + "class TestB(Shared): pass\n",
       "added test_a?"},
      {"test_x.py", "", "@parameterized.expand(ROWS)\n" + test_a, "added test_a?"},
      {"test_x.py", "", "np = pytest.importorskip('np')\n" + test_a, "added test_a?"},
      {"tests/fixtures/test_x.py", "", test_a, "added test_a?"},
      {"a.test.js", "", "it(`a ${n}`, () => {});\n", "added a ${n}?"},
      {"a.test.js", "", "it('a' + n, () => {});\n", "added 'a' + n?"},
      {"a.test.js", "", "function all() {\n  it('a', () => {});\n}\n", "added a?"},
      {"a.test.js", "", "if (x) it('a', () => {});\n", "added a?"},
      {"a_test.go", "", "//go:build slow\n\nfunc TestA(t *testing.T) {}\n", "added TestA?"},
      {"a_test.go", "", "func ExampleA() {\n}\nfunc ExampleB() {\n// Output: 1\n}\n",
       "added ExampleA?, added ExampleB"},
      {"src/a.rs", "", "#[cfg(feature = \"x\")]\n#[test]\nfn a() {}\n", "added a?"},
      {"src/a.rs", "", "proptest! {\n  #[test]\n  fn a() {}\n}\n", "added a?"},
      {"ATest.java", "", "class ATest {\n  @Test\n  @DisplayName(\"b\")\n  void a() {}\n}\n",
       "added a?"},
      {"ATest.java", "", "abstract class ATest {\n  @Test\n  void a() {}\n}\n", "added a?"},
      {"a_test.cpp", "", "TEST(A, B) {}\n", "added A,B?"},
  });
  Branch branch(
      Files{{"test_y.py", "class TestY(Shared): pass\n"}, {"go.mod", ""}, {"b/go.mod", ""}});
  branch.then({{"b/a_test.go", "func TestA(t *testing.T) {}\n"},
               {"test_x.py", "class Shared:\n" + method}});
  BOOST_TEST(tests_of(survey_of(branch)) == "added TestA?, added test_a?");
}

BOOST_AUTO_TEST_CASE(new_names_are_those_that_a_test_could_miss) {
  const std::string base = "class A:\n    def f(self, n):\n        size = n\n        return size\n";
  const std::tuple<std::string, std::string, bool> rows[] = {
      {base + "def g():\n    return 1\n", "callable(g)", true},
      {base + "    def size(self):\n        return 1\n", "A().size()", true},
      {base + "    def __len__(self):\n        return 1\n", "len(A())", true},
      {base + "def double(n):\n    return 2 * n\n", "double(1)", true},
      {base + "LIMIT = 3\n", "LIMIT", true},
      {base + "from b import g\n", "g()", true},
      {"class A:\n    def f(self, n, m=1):\n        return n\n", "A().f(1, 2)", true},
      {"class A:\n    def f(self, n):\n        self.last = n\n", "A().last", true},
      {"class A:\n    def f(self, n):\n        return {'sum': n}\n", "A().f(1)['sum']", true},
      {"import os\nclass A:\n    def f(self, n):\n        result = len(n)\n        return result\n",
       "result == len(A().f(os.sep))", false},
      {base + "def _inner(self):\n    return 1\n", "self.a == A().f(1)", false}};
  for (const auto& [source, check, expected] : rows) {
    const std::string test = test_a + "def test_b():\n    assert " + check + "\n";
    BOOST_TEST_CONTEXT(source)
    BOOST_TEST(
        survey_of({{"a.py", base, source}, {"test_a.py", test_a, test}}).tests_use_new_names ==
        expected);
  }
  BOOST_TEST(
      survey_of({{"tax.py", "", "pass\n"}, {"test_a.py", "", "import tax\n"}}).tests_use_new_names);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
