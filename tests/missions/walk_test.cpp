#include "tests/harness/workspace.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(walk, Workspace)

BOOST_AUTO_TEST_CASE(a_goal_becomes_a_verified_commit) {
  start();
  const Json done = run();

  BOOST_TEST(done["resolution"] == "done");
  BOOST_TEST(done["verification"]["status"] == "CLEAR");
  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(has(git({"log", "-1", "trunk"}), "Grid-Card: 1"));
  BOOST_TEST(git({"status", "--porcelain"}).empty());
  BOOST_TEST(!is_there(calls("executor").at(0).folder));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
