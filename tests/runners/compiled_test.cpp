#include "tests/runners/project.hpp"

namespace grid::test {
namespace {

const Files go_files{{"svc/go.mod", "module example.test/shop\n\ngo 1.18\n"},
                     {"svc/a_test.go", R"go(package shop
import "testing"
func TestPasses(t *testing.T) { t.Log("quiet") }
func TestFails(t *testing.T) { t.Errorf("got \"<%d>\"", 2) }
func TestSkipped(t *testing.T) { t.Skip() }
func TestParts(t *testing.T) {
  t.Run("good one", func(t *testing.T) {})
  t.Run("bad", func(t *testing.T) { t.Fail() })
})go"},
                     {"svc/plain/plain.go", "package plain\n"},
                     {"svc/broken/a_test.go", "package broken\nvar x = missing\n"},
                     {"svc/panics/a_test.go", R"go(package panics
import "testing"
func TestPanics(t *testing.T) { t.Run("sub", func(t *testing.T) { panic("no") }) }
func TestNever(t *testing.T) {})go"},
                     {"svc/leaves/a_test.go", R"go(package leaves
import ("os"; "testing")
func init() { os.Exit(0) }
func TestNever(t *testing.T) {})go"},
                     {"Makefile", "test:\n\tcd svc && go test -vet=off -failfast ./...\n"}};

const Files cargo_files{
    {"Cargo.toml", "[workspace]\nmembers = [\"shop\"]\nresolver = \"2\"\n"},
    {"shop/Cargo.toml", "[package]\nname = \"my-shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
    {"shop/src/lib.rs", R"rs(
/// ```
/// assert_eq!(my_shop::price(), 5);
/// ```
pub fn price() -> i32 { 5 }
#[cfg(test)]
mod tests {
    #[test] fn passes() {}
    #[test] fn passes_too() {}
    #[test] fn fails() { assert_eq!(super::price(), 6); }
    #[test] fn fails_in_own_words() { assert!(super::price() == 6, "too cheap"); }
    #[test] fn crashes() { "x".parse::<i32>().unwrap(); }
    #[test] #[ignore] fn skipped() {}
    #[test] #[should_panic] fn panics() { panic!() }
})rs"},
    {"shop/tests/outer.rs", "#[test] fn outside() {}\n"}};

const std::string cargo_library = R"(
shop/src/lib.rs | doc::shop/src/lib.rs - price | passed
shop/src/lib.rs | tests::crashes | crashed
shop/src/lib.rs | tests::fails | failed
shop/src/lib.rs | tests::fails_in_own_words | failed
shop/src/lib.rs | tests::panics | passed
shop/src/lib.rs | tests::passes | passed
shop/src/lib.rs | tests::passes_too | passed
shop/src/lib.rs | tests::skipped | skipped)";
const std::string cargo_outer = "\nshop/tests/outer.rs | outside | passed";

}  // namespace

BOOST_AUTO_TEST_CASE(go_test) {
  Project project(go_files);
  const Run run = project.run("make test");
  CHECK_RUN(run, fails, R"(
svc | TestFails | failed
svc | TestParts | failed
svc | TestParts/bad | failed
svc | TestParts/good_one | passed
svc | TestPasses | passed
svc | TestSkipped | skipped
svc/broken |  | crashed
svc/panics | TestPanics | crashed
svc/panics | TestPanics/sub | crashed
! go test in ./svc/leaves ended before it was done
! go test in ./svc/panics ended before it was done)");
  BOOST_TEST(has(run.message_of("TestFails"), "got \"<2>\""));
  BOOST_TEST(has(run.output, "got \"<2>\"\n"));
  BOOST_TEST(!has(run.output, "quiet"));
  BOOST_TEST(!has(run.output, "Action"));

  const std::vector only{selected(Runner::go, "svc", {"TestGone", "TestPasses"}),
                         selected(Runner::go, "svc/gone", {"TestGone"})};
  for (const char* command : {"make test", "cd svc && go test -json -cover . ./plain"}) {
    const Run narrow = project.run(command, only);
    CHECK_RUN(narrow, passes, "\nsvc | TestPasses | passed");
  }
}

BOOST_AUTO_TEST_CASE(cargo_test) {
  Project project(cargo_files);
  const Run run = project.run("cargo test -q --offline --workspace -- --nocapture");
  CHECK_RUN(run, fails, cargo_library + cargo_outer);
  BOOST_TEST(has(run.message_of("tests::fails_in_own_words"), "too cheap"));
  BOOST_TEST(!has(run.output, "\"reason\""));

  const Run narrow = project.run(
      "cargo test", {selected(Runner::cargo, "shop/src/lib.rs", {"tests::gone", "tests::passes"}),
                     selected(Runner::cargo, "shop/tests/gone.rs", {"gone"})});
  CHECK_RUN(narrow, passes, "\nshop/src/lib.rs | tests::passes | passed");
  const std::string doctest = "doc::shop/src/lib.rs - price";
  const Run docs =
      project.run("cargo test", {selected(Runner::cargo, "shop/src/lib.rs", {doctest})});
  CHECK_RUN(docs, passes, "\nshop/src/lib.rs | " + doctest + " | passed");

  project.write({{"shop/tests/broken.rs", "#[test] fn x() { missing() }\n"}});
  const Run broken = project.run("cd shop && cargo test");
  CHECK_RUN(broken, fails, cargo_library + "\nshop/tests/broken.rs |  | crashed" + cargo_outer);
  BOOST_TEST(has(broken.output, "cannot find function `missing`"));

  project.write({{"shop/tests/broken.rs", "#[test] fn x() { std::process::exit(0) }\n"}});
  const Run early = project.run("cargo test --test broken");
  BOOST_TEST(early.status == 0);
  BOOST_TEST(has(early.table(), "! cargo test in ./shop/tests/broken.rs ended before it was done"));
}

BOOST_AUTO_TEST_CASE(ctest) {
  Project project({{"CMakeLists.txt", R"cmake(
cmake_minimum_required(VERSION 3.21)
project(shop NONE)
enable_testing()
find_program(PYTHON python3)
add_test(NAME passes+ COMMAND ${PYTHON} -c pass)
add_test(NAME fails COMMAND sh -c "echo wrong; exit 1")
add_test(NAME crashes COMMAND sh -c "kill -SEGV $$")
add_test(NAME unbuilt COMMAND ./missing)
add_test(NAME skipped COMMAND true)
set_tests_properties(skipped PROPERTIES DISABLED ON)
)cmake"}});
  const Run run = project.run(
      "cmake -B build && ctest --test-dir build --stop-on-failure --output-junit own.xml");
  CHECK_RUN(run, fails, R"(
ctest | crashes | crashed
ctest | fails | failed
ctest | passes+ | passed
ctest | skipped | skipped
ctest | unbuilt | crashed)");
  BOOST_TEST(has(run.message_of("fails"), "wrong"));
  BOOST_TEST(has(content_of(project.tree() / "build/own.xml"), "unbuilt"));

  fs::remove_all(run.harness.folder);  // The build must not have noted a shim.
  const std::string command = "cd build && ctest --no-tests=error";
  const Run narrow = project.run(command, {selected(Runner::ctest, "ctest", {"gone", "passes+"})});
  CHECK_RUN(narrow, passes, "\nctest | passes+ | passed");
  const Run none = project.run(command, {selected(Runner::ctest, "ctest", {"gone"})});
  CHECK_RUN(none, passes, "");

  const Run generated = project.run("make -C build test");
  BOOST_TEST(has(generated.table(), "\nctest | fails | failed\nctest | passes+ | passed"));
}

}  // namespace grid::test
