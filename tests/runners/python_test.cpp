#include "tests/runners/project.hpp"

namespace grid::test {
namespace {

const Files pytest_files{{"api/tests/test_a.py", R"py(
import pytest

def test_passes(): pass
def test_fails(): assert 1 + 1 == 3
def test_crashes(): raise KeyError("gone")
def test_raises_nothing():
    with pytest.raises(ValueError): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_known_bug(): assert False

class TestGroup:
    @pytest.mark.parametrize("value", ["a b", __file__])
    def test_each(self, value): pass
)py"},
                         {"api/tests/test_broken.py", "import missing\n"}};

constexpr std::string_view pytest_table = R"(
api/tests/test_a.py | TestGroup::test_each[<tree>/api/tests/test_a.py] | passed
api/tests/test_a.py | TestGroup::test_each[a b] | passed
api/tests/test_a.py | test_crashes | crashed
api/tests/test_a.py | test_fails | failed
api/tests/test_a.py | test_known_bug | skipped
api/tests/test_a.py | test_passes | passed
api/tests/test_a.py | test_raises_nothing | failed
api/tests/test_a.py | test_skipped | skipped
api/tests/test_broken.py |  | crashed)";

const Files one_test{{"src/shop.py", "PRICE = 5\n"},
                     {"test_a.py", "import shop\ndef test_price(): assert shop.PRICE == 5\n"}};
constexpr std::string_view one_pass = "\ntest_a.py | test_price | passed";

const Files unittest_files{{"tests/test_a.py", R"py(
import unittest

class A(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self): self.assertEqual(1, 2)
    def test_crashes(self): raise KeyError("gone")
    @unittest.skip("later")
    def test_skipped(self): pass
    def test_parts(self):
        for number in (1, 2):
            with self.subTest(number): self.assertEqual(number, 1)

class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError()
    def test_never(self): pass

if __name__ == "__main__": unittest.main()
)py"},
                           {"tests/test_broken.py", "def (\n"}};

const std::string unittest_table = R"(
tests/test_a.py | A::test_crashes | crashed
tests/test_a.py | A::test_fails | failed
tests/test_a.py | A::test_parts | failed
tests/test_a.py | A::test_passes | passed
tests/test_a.py | A::test_skipped | skipped
tests/test_a.py | B::test_never | crashed)";

}  // namespace

BOOST_AUTO_TEST_SUITE(pytest)

BOOST_AUTO_TEST_CASE(each_outcome_is_told_however_it_is_started) {
  Project project(pytest_files);
  for (const char* command : {"python3 -m pytest -x", "cd api && pytest -q -n 2"}) {
    const Run run = project.run(command);
    CHECK_RUN(run, fails, pytest_table);
    BOOST_TEST(has(run.message_of("test_fails"), "1 + 1"));
    BOOST_TEST(has(run.output, "3 failed"));
    BOOST_TEST((run.report.runners == std::vector{Runner::pytest}));
  }
}

BOOST_AUTO_TEST_CASE(a_narrow_run_loads_no_other_file_and_needs_no_coverage) {
  Project project(pytest_files);
  const std::string name = "TestGroup::test_each[<tree>/api/tests/test_a.py]";
  const SuiteResult gone = selected(Runner::pytest, "test_gone.py", {"test_x"});
  const std::vector only{selected(Runner::pytest, "api/tests/test_a.py", {name, "test_gone"}),
                         gone};
  for (const char* command : {"pytest --cov=api --cov-fail-under=100", "pytest -n 2"}) {
    const Run run = project.run(command, only);
    CHECK_RUN(run, passes, "\napi/tests/test_a.py | " + name + " | passed");
  }
  const Run none = project.run("pytest", {gone});
  CHECK_RUN(none, passes, "");
}

BOOST_AUTO_TEST_CASE(an_early_end_is_a_problem) {
  for (const char* code : {"import os\nos._exit(0)\n", "import os\ndef test_a(): os._exit(0)\n",
                           "import pytest\ndef test_a(): pytest.exit('bye', 0)\n"}) {
    const Run run = Project({{"test_a.py", code}}).run("pytest");
    CHECK_RUN(run, passes, "\n! pytest ended before it was done");
  }
}

BOOST_AUTO_TEST_CASE(a_conftest_that_does_not_load_is_named) {
  const Run run = Project({{"conftest.py", "import missing\n"}}).run("pytest");
  CHECK_RUN(run, fails, "\nconftest.py |  | crashed");
}

BOOST_AUTO_TEST_CASE(the_hook_outlives_a_pythonpath_of_the_projects_own) {
  Project project(one_test);
  project.write({{"Makefile",
                  "test:\n\tPYTHONPATH=src pytest\n"
                  "venv:\n\tPYTHONPATH=src .grid/venv/bin/python -m pytest\n"}});
  project.run("python3 -m venv --without-pip --system-site-packages .grid/venv");
  for (const char* command :
       {"PYTHONPATH=src .grid/venv/bin/python -m pytest", "make test", "make venv",
        "true && env A=1 PYTHONPATH=\"$PWD/src\" /usr/bin/pytest"}) {
    const Run run = project.run(command);
    CHECK_RUN(run, passes, one_pass);
  }
}

BOOST_AUTO_TEST_CASE(the_projects_own_sitecustomize_still_runs) {
  Project project(one_test);
  project.write({{"lib/sitecustomize.py", "import sys\nsys.path.append('src')\n"}});
  const Run run = project.run("PYTHONPATH=lib pytest");
  CHECK_RUN(run, passes, one_pass);
}

BOOST_AUTO_TEST_CASE(a_file_swapped_within_a_second_is_compiled_again) {
  Project project(one_test);
  const Run before = project.run("PYTHONPATH=src pytest");
  CHECK_RUN(before, passes, one_pass);
  const auto time = fs::last_write_time(project.tree() / "src/shop.py");
  project.write({{"src/shop.py", "PRICE = 6\n"}});
  fs::last_write_time(project.tree() / "src/shop.py", time);
  const Run after = project.run("PYTHONPATH=src pytest");
  CHECK_RUN(after, fails, "\ntest_a.py | test_price | failed");
}

BOOST_AUTO_TEST_CASE(a_runner_that_a_test_starts_is_left_alone) {
  Project project({{"inner/check.py", "def test_inner(): assert False\n"}, {"test_a.py", R"py(
import pytest, subprocess
def test_outer():
    assert subprocess.run(["pytest", "inner/check.py"]).returncode == 1
    assert pytest.main(["inner/check.py"]) == 1
)py"}});
  const Run run = project.run("pytest", {selected(Runner::pytest, "test_a.py", {"test_outer"})});
  CHECK_RUN(run, passes, "\ntest_a.py | test_outer | passed");
}

BOOST_AUTO_TEST_CASE(the_hooks_do_not_count_in_coverage) {
  const Run run = Project(one_test).run("PYTHONPATH=src pytest --cov");
  CHECK_RUN(run, passes, one_pass);
  BOOST_TEST(has(run.output, "shop.py"));
  BOOST_TEST(!has(run.output, run.harness.folder.filename().string()));
}

BOOST_AUTO_TEST_CASE(its_own_junit_file_does_not_count_twice) {
  Project project(one_test);
  project.junit_files = {"*.xml"};
  const Run run = project.run("pytest --version; PYTHONPATH=src pytest --junitxml=out.xml");
  CHECK_RUN(run, passes, one_pass);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(unittest)

BOOST_AUTO_TEST_CASE(each_outcome_is_told_however_it_is_started) {
  Project project(unittest_files);
  for (const char* command : {"python3 -m unittest discover -f -s tests",
                              "python3 -m unittest tests.test_broken tests.test_a"}) {
    const Run run = project.run(command);
    CHECK_RUN(run, fails, unittest_table + "\ntests/test_broken.py |  | crashed");
  }
  const Run run = project.run("cd tests; python3 test_a.py");
  CHECK_RUN(run, fails, unittest_table);
  BOOST_TEST(has(run.message_of("A::test_fails"), "1 != 2"));
}

BOOST_AUTO_TEST_CASE(a_narrow_run_loads_no_other_file) {
  const Run run = Project(unittest_files)
                      .run("python3 -m unittest discover -s tests",
                           {selected(Runner::unittest, "tests/test_a.py", {"A::test_passes"})});
  CHECK_RUN(run, passes, "\ntests/test_a.py | A::test_passes | passed");
}

BOOST_AUTO_TEST_CASE(an_early_end_is_a_problem) {
  const Run run = Project({{"test_a.py", "import os\nos._exit(0)\n"}}).run("python3 -m unittest");
  CHECK_RUN(run, passes, "\n! unittest ended before it was done");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
