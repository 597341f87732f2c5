// The whole suite, on the commit and its base.

#include "rules/proof/reports.hpp"
#include "tests/proof/inquest.hpp"

namespace grid::test {

using Change = DeclaredTest::Change;

BOOST_FIXTURE_TEST_SUITE(whole_suite, Inquest)

BOOST_AUTO_TEST_CASE(a_test_that_fails_twice_is_named_and_ends_the_proof) {
  answers[Purpose::tests] = {ran({{"test_add", fail}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(quotes("test_cart.py::test_add"));
  BOOST_TEST(count(Purpose::tests) == 2U);
  BOOST_TEST(count(Purpose::old_tests) == 0U);
  BOOST_TEST(omits(Omission::tests_fail_first));
}

BOOST_AUTO_TEST_CASE(a_failure_counts_though_the_command_exits_with_zero) {
  answers[Purpose::tests] = {ran({{"test_add", fail}, {"test_total", pass}})};
  answers[Purpose::tests][0].status = 0;
  BOOST_TEST(conclude() == "tests-failed");
}

BOOST_AUTO_TEST_CASE(flaky_tests_are_known_by_name_and_prove_nothing) {
  answers[Purpose::tests] = {ran({{"test_add", fail}, {"test_total", pass}}),
                             ran({{"test_add", pass}, {"test_total", fail}})};
  BOOST_TEST(conclude() == "unproved");
  BOOST_TEST(found.tests == TestResult::flaky);
  BOOST_TEST(found.flaky.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_failure_on_the_base_excuses_only_itself) {
  answers[Purpose::base_tests] = {ran({{"test_add", pass}, {"test_tax", fail}})};
  answers[Purpose::old_tests] = answers[Purpose::base_tests];
  answers[Purpose::tests] = {ran({{"test_add", pass}, {"test_tax", fail}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.tests == TestResult::known_failures);
  BOOST_TEST(found.failing_on_base.at(0) == "test_cart.py::test_tax");
  BOOST_TEST(count(Purpose::tests) == 1U);

  answers[Purpose::tests] = {ran({{"test_add", fail}, {"test_tax", fail}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(found.tests == TestResult::failed);
  BOOST_TEST(!quotes("test_tax"));
}

BOOST_AUTO_TEST_CASE(a_suite_in_which_nothing_passes_excuses_nothing) {
  answers[Purpose::base_tests] = answers[Purpose::tests] = {did_not_load};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(found.tests == TestResult::failed_on_base_too);
}

BOOST_AUTO_TEST_CASE(a_base_whose_failures_may_have_been_the_machines_is_run_again) {
  answers[Purpose::base_tests] = {ran({{"test_add", fail}, {"test_tax", fail}}),
                                  ran({{"test_add", pass}, {"test_tax", pass}})};
  answers[Purpose::tests] = {ran({{"test_add", pass}, {"test_tax", fail}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "tests-failed");
}

BOOST_AUTO_TEST_CASE(an_old_result_of_the_base_is_doubted_before_the_work_is_blamed) {
  for (const TestOutcome today : {fail, skip}) {
    answers[Purpose::base_tests] = {ran({{"test_add", pass}, {"test_tax", pass}}),
                                    ran({{"test_add", pass}, {"test_tax", today}})};
    answers[Purpose::base_tests][1].at += 2h;
    answers[Purpose::tests] = {
        ran({{"test_add", pass}, {"test_tax", today}, {"test_total", pass}})};
    answers[Purpose::tests][0].at += 1h;
    BOOST_TEST(conclude() == "");
    BOOST_TEST(count(Purpose::base_tests) == 2U);
  }
}

BOOST_AUTO_TEST_CASE(a_second_run_sees_nothing_that_the_first_left_behind) {
  answers[Purpose::tests] = {ran({{"test_add", pass}, {"test_total", fail}})};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(asked.back().run == 2U);
  BOOST_TEST((asked.back().tree_use == rules::TreeUse::fresh));
}

BOOST_AUTO_TEST_CASE(tests_that_hang_are_not_run_again) {
  answers[Purpose::tests] = {{.ending = TrialEnding::timed_out}};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(count(Purpose::tests) == 1U);
}

BOOST_AUTO_TEST_CASE(a_run_that_ends_early_or_reports_nothing_is_no_pass) {
  answers[Purpose::tests][0].report.problems = {"pytest ended before it was done"};
  BOOST_TEST(conclude() == "tests-missing");
  answers[Purpose::tests] = {exited(0)};
  BOOST_TEST(conclude() == "tests-missing");
}

BOOST_AUTO_TEST_CASE(a_test_that_is_gone_or_skipped_is_missing_whatever_is_added) {
  declare("test_add", Change::removed);
  answers[Purpose::tests] = {ran({{"test_total", pass}})};
  BOOST_TEST(conclude() == "tests-missing");
  BOOST_TEST(quotes("test_add"));
  answers[Purpose::tests] = {ran({{"test_add", skip}, {"test_total", pass}})};
  inquiry.changes_tests = {"test_cart.py"};
  BOOST_TEST(conclude() == "tests-missing");
}

BOOST_AUTO_TEST_CASE(a_test_that_moves_or_is_renamed_is_not_missing) {
  answers[Purpose::tests] = {ran({{"TestCart::test_add", pass}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "");
  declare("test_add", Change::renamed);
  answers[Purpose::tests] = {ran({{"test_adding", pass}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "");
}

BOOST_AUTO_TEST_CASE(parameters_may_change_but_not_grow_fewer) {
  answers[Purpose::base_tests] = {ran({{"test_add[1]", pass}, {"test_add[2]", pass}})};
  answers[Purpose::tests] = {
      ran({{"test_add[1]", pass}, {"test_add[3]", pass}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "");
  answers[Purpose::tests] = {ran({{"test_add[1]", pass}, {"test_total", pass}})};
  BOOST_TEST(conclude() == "tests-missing");
}

BOOST_AUTO_TEST_CASE(a_new_test_that_is_never_collected_is_missing) {
  declare("test_tax", Change::added);
  BOOST_TEST(conclude() == "tests-missing");
  BOOST_TEST(quotes("test_tax"));
  inquiry.survey.tests.back().runners = {Runner::jest};
  BOOST_TEST(conclude() == "");
}

BOOST_AUTO_TEST_CASE(a_linter_that_fails_on_the_base_may_not_find_more) {
  inquiry.check_commands = {"lint"};
  answers[Purpose::base_check] = {exited(1, "cart.py:3: too long\nFound 1 error\n")};
  answers[Purpose::check] = {exited(1, "cart.py:9: too long\nFound 1 error\n")};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.proof.checks_failing_on_base == 1U);

  answers[Purpose::check] = {exited(1, "cart.py:9: too long\ncart.py:12: too long\n")};
  BOOST_TEST(conclude() == "check-failed");
  BOOST_TEST(quotes("cart.py:12"));
}

BOOST_AUTO_TEST_CASE(a_merge_may_fail_only_as_its_parents_do) {
  const rules::Merge merge{"merged", "base", "work", "pytest"};
  const auto is_faulty = [&] {
    return settle([&](const rules::Trials& trials) { return fault_in(merge, trials); }).has_value();
  };
  BOOST_TEST(!is_faulty());
  BOOST_TEST(asked.size() == 1U);

  answers[Purpose::tests] = {ran({{"test_add", pass}, {"test_tax", fail}})};
  BOOST_TEST(is_faulty());
  answers[Purpose::base_tests].push_back(answers[Purpose::tests][0]);
  BOOST_TEST(!is_faulty());
  answers[Purpose::tests][0].report.problems = {"pytest ended before it was done"};
  BOOST_TEST(is_faulty());
}

BOOST_AUTO_TEST_CASE(a_failure_is_run_again_once_a_person_has_retried) {
  const Time retried{1h};
  BOOST_TEST(rules::still_holds(exited(0), Purpose::tests, retried));
  BOOST_TEST(!rules::still_holds(exited(1), Purpose::tests, retried));
  BOOST_TEST(!rules::still_holds(did_not_load, Purpose::base_tests, retried));
  BOOST_TEST(rules::still_holds(ran({{"a", pass}, {"b", fail}}), Purpose::base_tests, retried));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
