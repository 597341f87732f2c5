// What real repositories bring with them.

#include "tests/delivery/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(habits, Project)

BOOST_AUTO_TEST_CASE(commands_given_in_a_sub_folder_run_there_and_set_ups_changes_stay_out) {
  commit({{"api/package.json", "{}"}, {"api/deps.lock", "old\n"}});
  configure();
  const Finished init = must(run_to_end(
      {{"gridctl", "init", "--test", "test -e package.json", "--setup", "echo new >deps.lock"},
       root() / "api",
       environment}));
  BOOST_TEST(has(init.out, "cd api && test -e package.json"));

  wait_done(launch());

  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(git({"show", "trunk:api/deps.lock"}) == "old");
  const std::string said = warnings();
  BOOST_TEST(has(said, "Set-up changed api/deps.lock"));
  BOOST_TEST(said.find("Set-up changed") == said.rfind("Set-up changed"));
}

BOOST_AUTO_TEST_CASE(rejected_work_is_let_go_only_when_asked_and_its_diff_says_so) {
  start();
  wait_done(launch());
  const std::string id = file_card("Add a cart", {"--stage", "prepare", "--skip-plan-approval"});
  wait_at(id, "review");
  ctl({"reject", id});
  ctl({"wait", id}, 1);
  const Words clean{"daemon", "clean", "--all", "--rejected-work"};

  BOOST_TEST(json({"daemon", "clean", "--all"})["discarded"].empty());
  BOOST_TEST(json({"daemon", "clean", "--rejected-work"})["discarded"].empty());
  BOOST_TEST(has(ctl({"daemon", "clean", "--all", "--rejected-work", "--dry-run"}), "Would let"));
  BOOST_TEST(json(clean)["discarded"].size() == 1U);
  git({"gc", "--quiet", "--prune=now"});

  BOOST_TEST(has(try_ctl({"card", "diff", id}).err, "--rejected-work"));
  BOOST_TEST(has(ctl({"card", "diff", "1"}), "card1.py"));
  BOOST_TEST(!has(git({"for-each-ref", "refs/grid"}), "/commits/"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
