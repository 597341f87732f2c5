// The probes that need nothing but the two versions of a file.

#include "tests/recognizer/branch.hpp"

namespace grid::test {
namespace {

using namespace recognizer;

struct Edit {
  std::string path;
  std::string before;
  std::string after;
  std::size_t count = 0;
};

template <class Probe>
void check_new_files(Probe probe, std::size_t count, const Files& files) {
  for (const auto& [path, text] : files) {
    BOOST_TEST_CONTEXT(path << ":\n" << text)
    BOOST_TEST(probe_file(probe, path, "", text).size() == count);
  }
}

template <class Probe>
void check_edits(Probe probe, const std::vector<Edit>& edits) {
  for (const Edit& edit : edits) {
    BOOST_TEST_CONTEXT(edit.path << ":\n" << edit.after)
    BOOST_TEST(probe_file(probe, edit.path, edit.before, edit.after).size() == edit.count);
  }
}

const Files stubs = {
    {"a.py", "def total():\n    pass  # TODO\n"},
    {"a.py", "def total(\n    cart: Cart,\n) -> int:\n    \"\"\"Sum it.\n\"\"\"\n    ...\n"},
    {"a.py", "class Cart:\r\n    async def items(self):\r\n        return []\r\n\r\n# Next.\r\n"},
    {"a.py", "def total(): raise NotImplementedError\n"},
    {"a.py", "def charge(x):\n    logger.info(f'{x}')\n    return None\n"},
    {"a.py", "def save(x):\n    print('saving')\n"},
    {"a.py", "def total():\n    # your code here\n    return 0\n"},
    {"a.py", "def total():\n    return 0  # todo: sum\n"},
    {"a.py", "x = 1  # HACK\n"},
    {"bin/tool", "#!/usr/bin/env python3\ndef run():\n    pass\n"},
    {"a.js", "import x from 'x'\nexport async function load({a, b}) {}\n"},
    {"a.js", "const quote = /['`]/\nconst save = async (x) => {\n  console.log(f(x));\n};\n"},
    {"a.ts", "class A {\n  items(): Item[] {\n    return [];\n  }\n}\n"},
    {"a.ts", "function f(): void { throw new Error('Not implemented'); }\n"},
    {"a.tsx", "const b = <b onClick={() => {}}>It's</b>;\n"},
    {"a.jsx", "const b = <b onClick={() => console.log('hi')} />;\n"},
    {"a.jsx", "const p = <p>TODO: write this</p>;\n"},
    {"a.js", "app.post('/pay', (req, res) => {});\n"},
    {"a.js", "export const find = (id) => null;\n"},
    {"a.go",
     "package a\n\nfunc (s *Store) Find(id int) (interface{}, error) {\n\treturn nil, nil\n}\n"},
    {"a.go", "func Total() int {\n\tpanic(\"not implemented\")\n}\n"},
    {"a.rs", "fn a<'x>(s: &'x str) -> u8 {\n    let n = 1;\n    todo!()\n}\n"},
    {"a.rs", "pub fn all() -> Vec<u8> { Vec::new() }\n"},
    {"a.rs", "pub fn all() -> u8 { unimplemented!() }\n"},
    {"a.c", "#include <a.h>\nchar *name(void)\n{\n  return NULL;\n}\n"},
    {"a.cpp", "void Cart::add(int n) const {}\n"},
    {"A.java", "class A {\n  public List<B> all() throws E { return Collections.emptyList(); }\n}"},
    {"A.java",
     "class A { int f() { throw new UnsupportedOperationException(\"Not implemented\"); } }"},
    {"a.rb", "class A\n  def total\n  end\nend\n"},
    {"a.rb", "def total(x)\n  raise NotImplementedError\nend\n"},
    {"a.sh", "deploy() {\n  :\n}\n"},
    {"a.sh", "deploy() {\n  echo \"not implemented\"\n}\n"},
    {"a.html", "<p>Lorem ipsum dolor</p>\n"},
};

const Files no_stubs = {
    {"a.py", "def value():\n    return 7\n\nSLUG = 1\n"},
    {"a.py", "def f(x):\n    if not x:\n        return []\n    return [x]\n"},
    {"a.py", "def f(x):\n    if x:\n        raise NotImplementedError(x)\n    return 1\n"},
    {"a.py", "class A:\n    @abc.abstractmethod\n    def f(self):\n        pass\n"},
    {"a.py", "class A(Protocol):\n    def f(self) -> int: ...\n"},
    {"a.py",
     "class A:\n    def f(self):\n        raise NotImplementedError\nclass B(A):\n    x = 1\n"},
    {"a.py", "class E(Exception):\n    pass\nclass A:\n    def __init__(self):\n        pass\n"},
    {"a.py", "def reset():\n    # There is no state.\n    pass\n"},
    {"a.py", "def f():\n    \"\"\"A hook for plugins.\"\"\"\n"},
    {"a.py", "@click.group()\ndef cli():\n    pass\ndef greet(n):\n    print(n)\n"},
    {"a.py", "SAMPLE = '''\ndef f():\n    pass\n'''\ntodo = Status.TODO  # The todo to show.\n"},
    {"a.py", "# Renders the TODO list. Phones look like XXX-XXX-XXXX.\nx = 'TODO'\n"},
    {"pkg/__init__.py", "\n"},
    {"a.pyi", "def f() -> int: ...\n"},
    {"a.js", "const noop = () => {};\nfunction f(done = () => {}) { if (a) {} return done(); }\n"},
    {"a.js", "p.catch(() => {});\napp.listen(80, () => { console.log('up'); });\n"},
    {"a.js", "function logError(e) { console.error(e); }\nconst S = {\n  TODO: 'todo',\n};\n"},
    {"a.ts", "interface A { f(): void }\nclass B {\n  constructor(private a: A) {}\n}\n"},
    {"a.ts", "function f(): Promise<{}> { try { return g(); } catch (e) {} }\n"},
    {"a.go",
     "func F(a interface{}) chan struct{} {\n\tif a == nil {\n\t\treturn nil\n\t}\n\treturn "
     "c\n}\n"},
    {"a.go", "func (*Leaf) isNode() {}\nfunc (b *B) Close() error { return nil }\n"},
    {"a.rs", "trait A {\n    fn hook(&self) {}\n}\nimpl A for B {}\nstruct C {}\n"},
    {"a.cpp",
     "struct A {\n  A(int n) : a(n), b(n) {}\n  ~A() {}\n  virtual void f() {}\n};\nA::A() {}\n"},
    {"a.cpp", "Time t = late ? now() : Time{};\n"},
    {"a.cpp", "auto f() { while (next()) {} return R\"(void g() {})\"; }\n"},
    {"A.java",
     "class A {\n  @Inject\n  A() {}\n  private A(int n) {}\n  record P(int x) {}\n  B b = new B() "
     "{};\n}"},
    {"A.java", "interface A { default void f() {} }"},
    {"a.rb", "class A\n  def initialize; end\n  def f\n    @a\n  end\nend\n"},
    {"a.sh", "t=$(mktemp /tmp/a.XXXXXX)  # like a.XXX\nn=${#t}\nusage() { echo hi; }\n"},
    {"a.html", "<input placeholder=\"Lorem ipsum\">\n"},
    {"tests/test_a.py", "def test_a():\n    pass  # TODO\n"},
    {"README.md", "TODO: write\n"},
    {"a.go", "// Code generated by x. DO NOT EDIT.\nfunc F() {}\n"},
    {"vendor/a.js", "function f() {}\n"},
};

}  // namespace

BOOST_AUTO_TEST_SUITE(lines)

BOOST_AUTO_TEST_CASE(each_stub_is_found_once) {
  check_new_files(find_stubs, 1, stubs);
}

BOOST_AUTO_TEST_CASE(code_that_is_bare_on_purpose_is_no_stub) {
  check_new_files(find_stubs, 0, no_stubs);
}

BOOST_AUTO_TEST_CASE(only_new_stubs_count) {
  const std::string old = "def a():\n    pass\n";
  check_edits(find_stubs,
              {{"a.py", old, "x = 1\n" + old, 0},
               {"a.py", old, "def a():\n    return 1\ndef b():\n    pass\n", 1},
               {"a.py", "def a():\n    f()\n    return None\n", "def a():\n    return None\n", 1},
               {"a.py", "x = 1\n", "# @generated\nx = 1\n" + old, 1}});
}

BOOST_AUTO_TEST_CASE(a_todo_counts_in_any_written_file) {
  check_new_files(find_todos, 1,
                  {{"README.md", "TODO\n"},
                   {"tests/a.py", "# FIXME\n"},
                   {"a.yml", "a: 1 # TODO\n"},
                   {"a.js", "f('TODO: x')\n"}});
  check_new_files(find_todos, 0,
                  {{"a.py", "todo = S.TODO  # XXX\n"},
                   {"yarn.lock", "TODO\n"},
                   {"a.md", "A todo app; see TODOS.\n"}});
  BOOST_TEST(sketch(probe_file(find_todos, "a.py", "b\n# TODO\n", "a\n# TODO\nb\n# TODO\n")) ==
             "todo a.py:2");
}

BOOST_AUTO_TEST_CASE(conflict_markers_are_told_from_text_about_them) {
  const std::string conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> trunk\n";
  check_edits(find_conflict_markers,
              {{"a.py", "a\n", conflict, 1},
               {"yarn.lock", "a\n", conflict, 1},
               {"a.txt", "a\r\n", "a\r\n>>>>>>> trunk\r\n", 1},
               {"a.js", "a\n", "a\n=======\nb\n", 1},
               {"a.md", "```\na\n```\n", "```\n" + conflict + "```\n", 1},
               {"a.md", "", "Heading\n=======\n\n```\n" + conflict + "```\n", 0},
               {"a.py", "", "SAMPLE = '''\n" + conflict + "'''\n", 0}});
}

BOOST_AUTO_TEST_CASE(python_tests_may_change_but_not_go) {
  const std::string a = "def test_a():\n    assert f()\n";
  const std::string b = "def test_b():\n    assert g()\n";
  const std::string skip = "@pytest.mark.skip(\n    reason='later'\n)\n";
  check_edits(find_removed_tests,
              {{"test_x.py", a + b, gone, 1},
               {"test_x.py", a + b, a, 1},
               {"test_x.py", a + b, a + "# def test_b():\n#     assert g()\n", 1},
               {"test_x.py", a + b, a + "'''\n" + b + "'''\n", 1},
               {"test_x.py", a + b, skip + a + b, 1},
               {"test_x.py", a, skip + b, 1},
               {"test_x.py", a + b, "pytestmark = pytest.mark.skip\n" + a + b, 1},
               {"test_x.py", a, "def test_a():\n    pytest.skip('no')\n    assert f()\n", 1},
               {"test_x.py", a, b, 0},
               {"test_x.py", a, skip + b + a, 0},
               {"test_x.py", skip + a, skip + a + b, 0},
               {"test_x.py", a + b, "@pytest.mark.parametrize('f', [f, g])\n" + a, 0},
               {"tests/fixtures/x.py", "x = 1\n", gone, 0},
               {"tests/run_all.sh", "./shop\n", gone, 1}});
}

BOOST_AUTO_TEST_CASE(tests_are_not_switched_off_in_any_language) {
  const std::string it = "  it('adds', () => {\n    f();\n  });\n";
  const std::string java = "  @Test\n  void adds() {\n    f();\n  }\n";
  check_edits(find_removed_tests,
              {{"a.test.js", it, "  it.skip('adds', () => {\n    f();\n  });\n", 1},
               {"a.test.js", it, "describe.skip('all', () => {\n" + it + "});\n", 1},
               {"a.test.js", it, it + "  it.only('new', () => {});\n", 1},
               {"a.test.js", it, "  it.todo('later');\n  it(\"adds\", () => g());\n", 0},
               {"a_test.go", "func TestA(t *T) {\n}\n", "func TestA(t *T) {\n\tt.Skip()\n}\n", 1},
               {"a_test.go", "func TestA(t *T) {\n}\n",
                "func TestA(t *T) {\n}\nfunc TestB(t *T) {\n\tt.Skip()\n}\n", 0},
               {"src/a.rs", "#[test]\nfn a() {}\n", "#[test]\n#[ignore]\nfn a() {}\n", 1},
               {"src/a.rs", "fn f() {}\n#[test]\nfn a() {}\n", "fn f() {}\n", 1},
               {"a_test.cpp", "TEST(A, B) {}\n", "TEST(A, DISABLED_B) {}\n", 1},
               {"ATest.java", java, "  @Disabled(\"slow\")\n" + java, 1},
               {"ATest.java", "class A {\n" + java + "}", "@Disabled\nclass A {\n" + java + "}", 1},
               {"a_spec.rb", "it 'adds' do\nend\n", "xit 'adds' do\nend\n", 1},
               {"a.bats", "@test \"a\" {\n  f\n}\n", "@test \"a\" {\n  skip\n  f\n}\n", 1}});
}

BOOST_AUTO_TEST_CASE(a_dependency_is_new_by_its_name) {
  check_edits(
      find_new_dependencies,
      {{"package.json", R"({"dependencies": {"a": "1"}})",
        R"({"main": "m", "dependencies": {"a": "2", "b": "1"}})", 1},
       {"package.json", R"({"dependencies": {"a": "1"}})", R"({"devDependencies": {"a": "1"}})", 0},
       {"requirements-dev.txt", "A_b==1\n", "# why\na-b==2\nc>=1\n", 1},
       {"pyproject.toml", "[project]\n",
        "[project]\nname = \"x\"\ndependencies = [\"a[b]>=1\", 'c']\n", 2},
       {"Cargo.toml", "[dependencies]\na = \"1\"\n",
        "[dependencies]\na = \"2\"\n\nb = \"1\"\n[lib]\nname = \"x\"\n", 1},
       {"go.mod", "module x.io/m\n", "module x.io/m\ngo 1.22\nrequire (\n\ta.io/b v1.0.0\n)\n", 1},
       {"Gemfile", "", "gem 'rails'\n", 1},
       {"pom.xml", "",
        "<artifactId>m</artifactId><dependency><artifactId>a</artifactId></dependency>", 1},
       {"build.gradle", "", "  implementation 'a:b:1'\n", 1},
       {"CMakeLists.txt", "", "find_package(ZLIB)\n", 1}});
}

BOOST_AUTO_TEST_CASE(schemas_and_migrations_are_noticed) {
  check_new_files(find_schema_changes, 1,
                  {{"db/migrations/1.py", "x = 1\n"},
                   {"api.proto", "a\n"},
                   {"db.py", "run('ALTER TABLE a ADD b')\n"}});
  check_new_files(
      find_schema_changes, 0,
      {{"tests/db.py", "run('CREATE TABLE a (b)')\n"}, {"ui.py", "button('Create table')\n"}});
}

BOOST_AUTO_TEST_CASE(only_files_far_from_the_plan_are_outside_it) {
  const auto against = [](const Plan& plan) {
    return [plan](const Changes& changes, Observations& seen) {
      find_files_outside(changes, plan, seen);
    };
  };
  const auto probe = against({.files = {"src/cart/sum.py", "web/*.js"}});
  check_new_files(probe, 1, {{"billing/a.py", "a"}, {"a.py", "a"}, {"src/x/y/z.py", "a"}});
  check_new_files(probe, 0,
                  {{"src/cart/b/c.py", "a"},
                   {"src/api/b.py", "a"},
                   {"web/a.js", "a"},
                   {"tests/a.py", "a"},
                   {"x/a.md", "a"},
                   {"x/a.lock", "a"},
                   {".gitignore", "a"}});
  check_new_files(against({}), 0, {{"billing/a.py", "a"}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
