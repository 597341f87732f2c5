// What a prompt says of things that the card's own state does not hold.

#include "tests/harness/workspace.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(briefing, Workspace)

BOOST_AUTO_TEST_CASE(a_retry_hears_of_a_new_test_command_and_of_a_merged_base) {
  start();
  script("executor", {"work; touch broken; review"});
  const std::string number =
      file_card("Add a cart", {"--stage", "prepare", "--skip-plan-approval"});
  wait_at(number, "failure");
  BOOST_TEST(!has(calls("executor").back().prompt, "# What has changed"));

  script("executor", {"rm broken; review"});
  ctl({"config", "set", "test_command", "sh ./tests/run.sh"});
  ctl({"retry", number});
  wait_at(number, "review");
  BOOST_TEST(has(calls("executor").back().prompt, "The test command is another"));
  BOOST_TEST(!has(calls("executor").back().prompt, "has been merged"));

  commit({{"later.md", "More.\n"}});
  ctl({"branch", "sync", number});
  wait_at(number, "review");
  ctl({"card", "move", number, "doing"});
  wait_at(number, "review");
  BOOST_TEST(has(calls("executor").back().prompt, "A newer `trunk` has been merged"));
}

BOOST_AUTO_TEST_CASE(a_planner_hears_of_finished_work_until_it_is_merged) {
  start();
  const std::string branch = run(0, {"--delivery", "branch"})["branch"];
  const auto planners_prompt = [&] {
    wait_at(file_card("Add a till", {"--stage", "prepare"}), "plan");
    return calls("planner").back().prompt;
  };
  BOOST_TEST(has(planners_prompt(), branch));

  git({"merge", branch});
  BOOST_TEST(!has(planners_prompt(), branch));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
