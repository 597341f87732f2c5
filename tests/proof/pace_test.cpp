#include "rules/proof/pace.hpp"

#include "tests/proof/inquest.hpp"

namespace grid::test {

using rules::Pace;

BOOST_FIXTURE_TEST_SUITE(suite_pace, Inquest)

BOOST_AUTO_TEST_CASE(it_rises_at_once_and_falls_slowly) {
  const Pace earlier{40s, 80s, 400};
  BOOST_TEST((rules::next_pace(earlier, {100s}).took == 100s));
  const Pace next = rules::next_pace(earlier, {1s, 0s, 10});
  BOOST_TEST((next.took == 30s && next.cpu == 45s && next.memory == 300U));
  BOOST_TEST((rules::deadline_at(next) == 360s && rules::overdue_at(next) == 100s));
}

BOOST_AUTO_TEST_CASE(shares_follow_from_the_cores_or_the_memory_that_it_uses) {
  const rules::MachineSize machine{.cores = 4, .memory = 4000};
  BOOST_TEST(rules::capacity_of(machine) == 32U);
  BOOST_TEST(rules::shares_for(std::nullopt, machine) == 8U);
  BOOST_TEST(rules::shares_for(Pace{10ms, 20ms}, machine) == 1U);
  BOOST_TEST(rules::shares_for(Pace{10s, 20s, 1}, machine) == 16U);
  BOOST_TEST(rules::shares_for(Pace{10s, 1s, 1500}, machine) == 16U);
  BOOST_TEST(rules::shares_for(Pace{10s, 900s, 1}, machine) == 32U);
}

BOOST_AUTO_TEST_CASE(a_hang_is_run_once_and_says_where_its_deadline_came_from) {
  TrialResult hung = ran({{"test_add", fail}});
  hung.ending = TrialEnding::timed_out;
  hung.usual = 4s;
  answers[Purpose::tests] = {hung};
  BOOST_TEST(conclude() == "tests-failed");
  BOOST_TEST(asked.size() == count(Purpose::base_tests) + 1);
  BOOST_TEST(has(found.gaps.at(0).reason, "usual time, 4s; `gridctl retry`"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
