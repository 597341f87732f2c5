// Which mutants are made of a change, and what real interpreters make of them.

#include "effects/process/command.hpp"
#include "tests/recognizer/surveyed.hpp"

namespace grid::test {
namespace {

std::vector<rules::Mutant> mutants_of(const Versions& file) {
  return survey_of({file}).mutants;
}

bool one_holds(const std::vector<rules::Mutant>& mutants, std::string_view text) {
  return std::any_of(mutants.begin(), mutants.end(), [&](const rules::Mutant& one) {
    return !one.is_coarse && one.edit.text->find(text) != std::string::npos;
  });
}

/// A function `f`, a call of it, and what a test may ask of the result `v`.
struct Sample {
  std::string source;
  std::string call;
  std::string of_value;
  std::string of_type;
};

const Sample python_samples[] = {
    {"def f(s):\n    return ''.join(w[0] for w in s.split())\n", "f('ab cd')", "v == 'ac'",
     "type(v) is str"},
    {"def f(a):\n    if not a:\n        return None\n    return max(a)\n", "f([1, 2])", "v == 2",
     "v is not None"},
    {"def f(a):\n    for x in a:\n        if x > 1:\n            return x\n", "f([2])", "v == 2",
     "v is not None"},
    {"def f(a):\n    return sum(a)\n", "f([1, 2])", "v == 3", "type(v) is int"},
    {"def f(s):\n    return s.split()\n", "f('a b')", "v == ['a', 'b']", "type(v) is list and v"},
    {"def f(a, b):\n    return a or b\n", "f('x', None)", "v == 'x'", "v is not None"},
    {"def f(a, b):\n    return divmod(a, b)\n", "f(7, 2)", "v == (3, 1)", "len(v) == 2"},
    {"def f(k):\n    return dict(k)\n", "f({'a': 1})", "v['a'] == 1", "type(v) is dict"},
    {"def f(a):\n    return map(str, a)\n", "list(f([1]))", "v == ['1']", "v is not None"},
    {"class f:\n    def __init__(self, n):\n        self.n = n\n", "f(1)", "v.n == 1",
     "type(v) is f"}};

const Sample script_samples[] = {
    {"const f = (a, b) => a + b;\n", "f('a', 'b')", "v === 'ab'", "typeof v === 'string'"},
    {"function f(s) {\n  return s\n    .split(' ')\n}\n", "f('a b')", "v.length === 2",
     "Array.isArray(v)"},
    {"function f(n) {\n  if (n < 0) return null;\n  return new Box(n);\n}\nclass Box {\n  "
     "constructor(n) {\n    this.n = n;\n  }\n}\n",
     "f(1)", "v && v.n === 1", "v instanceof Box"},
    {"function f(n) {\n  return { n };\n}\n", "f(1)", "v.n === 1", "typeof v === 'object'"}};

/// Runs `program` on the source and then `ending`, which exits with 7 if its check fails.
bool is_noticed(const std::vector<rules::Mutant>& mutants, const std::vector<std::string>& program,
                const std::string& ending) {
  return std::any_of(mutants.begin(), mutants.end(), [&](const rules::Mutant& one) {
    if (one.is_coarse) return false;
    Program command;
    command.argv = program;
    command.environment = {{"PATH", std::getenv("PATH")}};
    command.argv.push_back(*one.edit.text + ending);
    return run_to_end(command).value().status == 7;
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mutants)

BOOST_AUTO_TEST_CASE(each_language_has_its_faults) {
  const std::tuple<std::string, std::string, std::vector<std::string>> rows[] = {
      {"a.py",
       "def f(a, b):\n    if a < 3 and b:\n        raise Bad\n    a.add(True)\n    return "
       "min(b.strip())\n",
       {"a >= 3", "a < 4", "3 or b", "if not a", "        pass\n", "False", "max(", "min(b)"}},
      {"a.ts",
       "function f(a: number): number {\n  if (g(a)) return a * 2;\n  h('x');\n}\n",
       {"if (!(g(a)))", "a + 2", "'Xx'", "void 0;"}},
      {"a.go",
       "func F(s string) (int, error) {\n\tg(s)\n\treturn len(s), nil\n}\n",
       {"if false { g(s) }", "return (len(s)) + 1, nil"}},
      {"a.go",
       "func New(n int) *Box {\n\treturn &Box{n: n}\n}\n",
       {"return new(Box) }(&Box{n: n})"}},
      {"a.rs",
       "fn f(s: &str) -> Option<bool> {\n    Some(s.starts_with(P))\n}\n",
       {"ends_with", "Some(!(s.starts_with(P)))"}},
      {"A.java",
       "class A {\n  String f() {\n    n += 2;\n    return name;\n  }\n}\n",
       {"if (false) n += 2;", "(name) + \"X\""}},
      {"a.c",
       "int f(int *p) {\n  if (!p)\n    return 0;\n  return *p - 1;\n}\n",
       {"if (p)", "if (0) return 0;", "*p + 1"}},
      {"a.js", "app.get(PATH, (request) => {\n  count(request);\n});\n", {"  void 0;"}},
      {"a.rb", "def f(s)\n  return 0 if s.empty?\n  s.upcase\nend\n", {"0 unless", "s.downcase"}},
      {"a.sh", "f() {\n  [ \"$1\" -eq 0 ] && echo $(($1 + 2))\n}\n", {"-ne 0", "$1 - 2", "$1 + 3"}},
      {"a.lua", "function f(a)\n  return a + 1 -- b + 2\nend\n", {"a - 1 -- b + 2", "a + 2"}}};
  for (const auto& [path, text, expected] : rows) {
    const std::vector<rules::Mutant> mutants = mutants_of({path, "", text});
    for (const std::string& one : expected)
      BOOST_TEST(one_holds(mutants, one), path << " lacks " << one);
  }
}

BOOST_AUTO_TEST_CASE(what_is_no_behaviour_or_may_do_harm_is_left_alone) {
  const Files files = {
      {"a.py",
       "'''One + 1.\n\nTwo.'''\nfrom a import b\n__all__ = [\n    'f',\n]\nx: Literal['a']\n"},
      {"a.py",
       "def f(a: 'A') -> 'B':\n    \"\"\"Doc 1.\"\"\"\n    log.info(\n        'a', 1)  # 2 + 2\n"},
      {"a.py", "def f(n):\n    while n > 0:\n        n -= 1\n"},
      {"a.py", "def f(d):\n    if d != '/':\n        shutil.rmtree(d)\n"},
      {"a.ts", "import a from 'a';\ntype A = 'a' | 1;\ninterface B {\n  b: true;\n}\n"},
      {"a.go", "package a\nimport (\n\t\"fmt\"\n)\ntype A struct {\n\tB [2]int `json:\"b\"`\n}\n"},
      {"a.rs", "#[doc = \"a\"]\nuse a;\n#[cfg(test)]\nmod t {\n  fn a() -> u8 { 1 + 1 }\n}\n"},
      {"a.c", "#include \"a.h\"\n#if A > 1\nItem * find(char * name);\n#endif\n"}};
  for (const auto& [path, text] : files) {
    for (const rules::Mutant& one : mutants_of({path, "", text}))
      BOOST_ERROR(path << ": " << one.change);
  }
}

BOOST_AUTO_TEST_CASE(only_changed_lines_are_mutated_and_may_be_put_back) {
  const std::string before = "def f(a):\n    b = a + 1\n    return g(b)\n";
  const auto mutants = mutants_of({"a.py", before, "def f(a):\n    b = a + 1\n    return h(b)\n"});
  BOOST_TEST(one_holds(mutants, before));
  for (const rules::Mutant& one : mutants) BOOST_TEST(one.line == 3);
  BOOST_TEST(mutants.back().is_coarse);
  BOOST_TEST(one_holds(mutants_of({"a.py", before, "def f(a):\n    return g(b)\n"}), before));
}

BOOST_AUTO_TEST_CASE(what_a_formatter_did_is_no_change_but_a_new_indent_is) {
  const std::string before = "def f(a):\n    if a:\n        g('x', a + 1)\n        h(a)\n";
  const std::string formatted =
      "def f(a):\n    if a:\n        g(\n            \"x\",\n            a + 1,\n        )\n"
      "        h(a)\n";
  BOOST_TEST(mutants_of({"a.py", before, formatted}).empty());
  const std::string dedented = "def f(a):\n    if a:\n        g('x', a + 1)\n    h(a)\n";
  BOOST_TEST(one_holds(mutants_of({"a.py", before, dedented}), "\n    pass\n"));
}

BOOST_AUTO_TEST_CASE(the_tested_function_comes_first_and_the_rest_are_spread) {
  std::string source;
  for (int i = 0; i < 30; ++i) source += fmt::format("def f{}(a):\n    return a + 1\n", i);
  const auto mutants =
      survey_of({{"a.py", "", source}, {"test_a.py", "", "def test_a():\n    f20(1)\n"}}).mutants;
  BOOST_REQUIRE(mutants.size() == 24);
  BOOST_TEST(mutants[0].line == 42);
  BOOST_TEST(mutants[0].change == "`return a + 1` became `return a - 1`");
  std::set<std::uint32_t> lines;
  for (const rules::Mutant& one : mutants) lines.insert(one.line);
  BOOST_TEST(lines.size() > 20);
}

BOOST_AUTO_TEST_CASE(a_check_of_a_value_notices_one_and_a_check_of_a_type_none) {
  for (const Sample& sample : python_samples) {
    const auto notices = [&](const std::string& check) {
      return is_noticed(
          mutants_of({"a.py", "", sample.source}), {"python3", "-c"},
          fmt::format("v = {}\nraise SystemExit(0 if {} else 7)", sample.call, check));
    };
    BOOST_TEST(notices(sample.of_value), sample.source);
    BOOST_TEST(!notices(sample.of_type), sample.source);
  }
  for (const Sample& sample : script_samples) {
    const auto notices = [&](const std::string& check) {
      return is_noticed(mutants_of({"a.js", "", sample.source}), {"node", "-e"},
                        fmt::format("const v = {};\nprocess.exit({} ? 0 : 7)", sample.call, check));
    };
    BOOST_TEST(notices(sample.of_value), sample.source);
    BOOST_TEST(!notices(sample.of_type), sample.source);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
