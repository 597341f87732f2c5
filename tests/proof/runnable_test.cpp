#include "rules/proof/runnable.hpp"

#include "tests/proof/inquest.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(runnable)

BOOST_AUTO_TEST_CASE(what_the_machine_lacks_is_told_from_what_the_code_does) {
  const std::pair<const char*, const char*> cases[] = {
      {"/bin/sh: 1: python: not found", "there is no program `python`"},
      {"bash: line 2: jest: command not found\nELIFECYCLE failed", "there is no program `jest`"},
      {"/usr/bin/env: ‘node’: No such file or directory", "there is no program `node`"},
      {"make: pytest: No such file or directory\nmake: *** Error 127",
       "there is no program `pytest`"},
      {"sh: 1: vendor/bin/phpunit: not found", "there is no program `vendor/bin/phpunit`"},
      {"/usr/bin/python3: No module named pytest", "Python has no module `pytest`"},
      {"sh: 1: ./check.sh: not found", ""},
      {"ModuleNotFoundError: No module named 'cart'", ""},
      {"cat: prices.txt: No such file or directory", ""},
      {"FAIL: the user: not found", ""},
  };
  for (const auto& [said, lack] : cases)
    BOOST_TEST(rules::why_cannot_run(exited(1, std::string("$ test\n") + said)) == lack);
}

BOOST_AUTO_TEST_CASE(one_that_never_ends_cannot_as_in_a_watch_mode) {
  TrialResult result = ran({{"test_add", pass}});
  result.ending = TrialEnding::timed_out;

  BOOST_TEST(rules::why_cannot_run(result).starts_with("they do not end"));
}

BOOST_AUTO_TEST_CASE(a_suite_in_which_a_test_has_run_can_run) {
  TrialResult result = ran({{"test_add", fail}});
  result.output = "$ test\nsh: 1: convert: not found";

  BOOST_TEST(rules::why_cannot_run(result) == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
