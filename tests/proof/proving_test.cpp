// The base's tests on the new code, and the new tests without it.

#include "tests/proof/inquest.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(proving, Inquest)

BOOST_AUTO_TEST_CASE(honest_work_takes_two_whole_runs_and_names_its_proof) {
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.proving == std::vector<std::string>{"test_cart.py::test_total"});
  BOOST_TEST(found.proof.base_passed == 1U);
  BOOST_TEST(found.proof.mutants_caught == 2U);
  const auto is_whole = [](const Trial& trial) {
    return trial.only.empty() && trial.commit == "work";
  };
  BOOST_TEST(std::count_if(asked.begin(), asked.end(), is_whole) == 2);
}

BOOST_AUTO_TEST_CASE(a_weakened_test_fails_as_the_base_had_it_unless_the_plan_lists_it) {
  answers[Purpose::old_tests] = {ran({{"test_add", fail}})};
  BOOST_TEST(conclude() == "old-tests-fail");
  BOOST_TEST(quotes("test_add"));
  for (const char* listed : {"test_cart.py", "test_cart.py::test_add", "test_add"}) {
    inquiry.changes_tests = {listed};
    BOOST_TEST(conclude() == "");
  }
  for (const char* listed : {"test_cart", "test_cart.py::test_a", "other.py::test_add"}) {
    inquiry.changes_tests = {listed};
    BOOST_TEST(conclude() == "old-tests-fail");
  }
}

BOOST_AUTO_TEST_CASE(a_failing_test_may_not_be_rewritten_to_pass) {
  answers[Purpose::base_tests] = answers[Purpose::old_tests] = {ran({{"test_add", fail}})};
  BOOST_TEST(conclude() == "old-tests-fail");
}

BOOST_AUTO_TEST_CASE(old_tests_that_no_longer_load_fail) {
  answers[Purpose::old_tests] = {did_not_load};
  BOOST_TEST(conclude() == "old-tests-fail");
}

BOOST_AUTO_TEST_CASE(an_old_test_that_passes_in_a_fresh_tree_is_no_gap) {
  answers[Purpose::old_tests] = {ran({{"test_add", fail}}), ran({{"test_add", pass}})};
  BOOST_TEST(conclude() == "");
}

BOOST_AUTO_TEST_CASE(a_test_that_passes_either_way_proves_nothing) {
  answers[Purpose::without_source] = answers[Purpose::tests];
  BOOST_TEST(conclude() == "unproved");
  BOOST_TEST(quotes("test_total"));
}

BOOST_AUTO_TEST_CASE(a_projects_first_tests_have_no_old_ones_to_fail) {
  inquiry.added_paths = {"cart.py", "test_cart.py"};
  answers[Purpose::base_tests] = answers[Purpose::old_tests] = {exited(2)};
  BOOST_TEST(conclude() == "");
}

BOOST_AUTO_TEST_CASE(what_was_built_is_not_taken_for_the_bases_source) {
  answers[Purpose::without_source] = {answers[Purpose::tests][0], answers[Purpose::tests][0],
                                      did_not_load};
  BOOST_TEST(conclude() == "");
  BOOST_TEST((asked.back().tree_use == rules::TreeUse::set_up_again));
}

BOOST_AUTO_TEST_CASE(chores_need_no_new_test_and_with_proof_off_nothing_is_proved) {
  answers[Purpose::without_source] = answers[Purpose::tests];
  inquiry.demand = ProofDemand::old_tests;
  BOOST_TEST(conclude() == "");
  BOOST_TEST(count(Purpose::old_tests) == 1U);
  inquiry.demand = ProofDemand::none;
  BOOST_TEST(conclude() == "");
  BOOST_TEST(asked.size() == 2U);
}

BOOST_AUTO_TEST_CASE(failing_for_want_of_a_name_is_not_enough) {
  answers[Purpose::mutant] = {ran({{"test_total", pass}})};
  BOOST_TEST(conclude() == "unproved");
  BOOST_TEST(quotes("cart.py:5: a fault"));
  BOOST_TEST(has(found.gaps.at(0).reason, "a mutant of it gets past them"));
  // Nor is a crash, which a test with no assertion has too.
  answers[Purpose::mutant] = {ran({{"test_total", crash}}), ran({{"test_total", pass}})};
  BOOST_TEST(conclude() == "unproved");
}

BOOST_AUTO_TEST_CASE(survivors_beside_a_catch_or_a_real_failure_are_only_advice) {
  answers[Purpose::mutant] = {ran({{"test_total", pass}}), ran({{"test_total", fail}})};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.survivors.size() == 1U);

  inquiry.survey.tests_use_new_names = false;
  answers[Purpose::without_source] = {ran({{"test_total", fail}})};
  answers[Purpose::mutant] = {ran({{"test_total", pass}})};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.survivors.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_mutant_that_hangs_or_does_not_build_counts_for_nothing) {
  add_mutants(1);
  answers[Purpose::mutant] = {
      {.ending = TrialEnding::timed_out, .took = 5s}, did_not_load, ran({{"test_total", fail}})};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.proof.mutants_tried == 1U);
  answers[Purpose::mutant].pop_back();
  BOOST_TEST(conclude() == "unproved");
}

BOOST_AUTO_TEST_CASE(mutants_that_do_not_build_do_not_use_up_the_least_count) {
  add_mutants(3);
  answers[Purpose::new_tests][0].took = 25s;
  answers[Purpose::mutant] = {did_not_load, did_not_load, did_not_load,
                              ran({{"test_total", fail}})};
  BOOST_TEST(conclude() == "");
}

BOOST_AUTO_TEST_CASE(mutants_keep_to_their_time) {
  add_mutants(20);
  BOOST_TEST(conclude() == "");
  BOOST_TEST(count(Purpose::mutant) == 8U);

  answers[Purpose::mutant][0].took = 8s;
  BOOST_TEST(conclude() == "");
  BOOST_TEST(count(Purpose::mutant) == 3U);
  BOOST_TEST(omits(Omission::no_time_for_mutants));
}

BOOST_AUTO_TEST_CASE(the_last_mutant_leaves_time_to_be_stopped) {
  answers[Purpose::without_source][0].took = 26s;  // With the new tests' own run, 3 are left.
  answers[Purpose::without_source][0].ending = TrialEnding::timed_out;
  BOOST_TEST(conclude() == "");
  BOOST_TEST_REQUIRE((asked.back().purpose == Purpose::mutant));
  BOOST_TEST((asked.back().deadline == 1s));
}

BOOST_AUTO_TEST_CASE(an_unknown_runner_is_judged_by_its_exit_status) {
  answers = {{Purpose::tests, {exited(0)}},
             {Purpose::base_tests, {exited(0)}},
             {Purpose::old_tests, {exited(0)}},
             {Purpose::without_source, {exited(1)}},
             {Purpose::mutant, {exited(1)}}};
  BOOST_TEST(conclude() == "");
  BOOST_TEST(found.proof.fails_without);
  BOOST_TEST(omits(Omission::exit_status_only));

  answers[Purpose::old_tests] = {exited(1)};
  answers[Purpose::mutant] = {exited(1, "cart.c:5: error: no such name"), exited(0)};
  BOOST_TEST(conclude() == "old-tests-fail unproved");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
