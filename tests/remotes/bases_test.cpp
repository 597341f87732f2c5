// A base that differs between the user's clone and the remote.

#include "tests/remotes/clone.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(remote_bases, Clone)

BOOST_AUTO_TEST_CASE(a_branch_starts_from_the_base_that_was_fetched) {
  start_with("branch");
  const std::string newer = colleague_pushes({{"NEWS", "news\n"}});
  git({"fetch", "--quiet"});

  const std::string branch = run()["branch"];

  BOOST_TEST(tip(branch + "^") == newer);
}

BOOST_AUTO_TEST_CASE(work_on_unpushed_commits_takes_them_along) {
  start_with("merge-push");
  commit({{"MINE", "mine\n"}});
  const std::string id = launch_held();
  colleague_pushes({{"NEWS", "news\n"}});

  release();
  wait_done(id);

  BOOST_TEST(join(landed(remote_tip()), " ") == "MINE NEWS README.md card1.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE(work_lands_on_a_pushed_commit_that_was_reworded) {
  commit({{"NEWS", "news\n"}});
  git({"push", "--quiet", "origin", "trunk"});
  start_with("branch");
  run();
  git({"commit", "--quiet", "--amend", "--message=Better words"});
  const std::string reworded = tip();

  ctl({"land", "1"});

  BOOST_TEST(tip("trunk^") == reworded);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
