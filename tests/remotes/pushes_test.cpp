// Deliveries that push, against a real bare repository.

#include "tests/remotes/clone.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(pushing, Clone)

BOOST_AUTO_TEST_CASE(work_starts_from_the_remote_base_and_is_merged_onto_its_news) {
  start_with("merge-push");
  const std::string fork = colleague_pushes({{"early.txt", "1\n"}});
  const std::string id = launch_held("test -e early.txt && work");
  const std::string base = colleague_pushes({{"late.txt", "2\n"}});
  release();

  wait_done(id);

  BOOST_TEST(events("worktree.ready").at(0)["data"]["base"] == fork);
  BOOST_TEST(remote_tip() == tip());
  BOOST_TEST(tip("trunk^1") == base);
  BOOST_TEST(delivered()["base"] == base);
  BOOST_TEST(contains(commits_of("tests"), tip()));
  BOOST_TEST(git_in(origin(), {"for-each-ref", "--format=%(refname)"}) == "refs/heads/trunk");
  BOOST_TEST(status() == "");
  BOOST_TEST(warnings() == "");
}

BOOST_AUTO_TEST_CASE(a_rejected_push_leaves_the_local_base_unmoved) {
  start_with("merge-push");
  const std::string before = tip();
  const fs::path guard = program(origin() / "hooks/pre-receive", "echo TRUNK_IS_PROTECTED; exit 1");
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "conflict"), "TRUNK_IS_PROTECTED"));

  BOOST_TEST(tip() == before);
  fs::remove(guard);
  expect_retry_lands(id);
  BOOST_TEST(remote_tip() == tip());
}

BOOST_AUTO_TEST_CASE(a_remote_that_moves_during_the_push_is_merged_again) {
  start_with("merge-push");
  hook("pre-push", fmt::format("unset GIT_DIR; cd '{}'; mkdir done || exit 0; "
                               "git commit -qm Race --allow-empty && git push -q",
                               colleague().native()));

  run();

  BOOST_TEST(git({"log", "-1", "--format=%s", "trunk^1"}) == "Race");
  BOOST_TEST(remote_tip() == tip());
}

BOOST_AUTO_TEST_CASE(bases_that_have_diverged_wait_for_the_user) {
  start_with("merge-push");
  const std::string id = launch_held();
  const std::string theirs = colleague_pushes({{"theirs.txt", "1\n"}});
  const std::string mine = commit({{"mine.txt", "1\n"}});
  release();

  BOOST_TEST(has(stops_at(id, "conflict"), "git pull --rebase origin trunk"));

  BOOST_TEST(tip() == mine);
  BOOST_TEST(remote_tip() == theirs);
  git({"pull", "--quiet", "--rebase", "origin", "trunk"});
  expect_retry_lands(id);
  BOOST_TEST(has(warnings(), "also publishes 1 commit of your trunk"));
}

BOOST_AUTO_TEST_CASE(pushed_work_is_delivered_though_the_users_edit_holds_the_local_base_back) {
  start_with("merge-push");
  const std::string before = tip();
  const std::string id = launch_held("echo card >README.md");
  write("README.md", "mine\n");
  release();

  wait_done(id);

  BOOST_TEST(delivered()["landed"] == remote_tip());
  BOOST_TEST(tip() == before);
  BOOST_TEST(read("README.md") == "mine\n");
  BOOST_TEST(has(warnings(), "left behind"));
}

BOOST_AUTO_TEST_CASE(a_kill_during_the_push_gives_one_push) {
  start_with("merge-push");
  program(origin() / "hooks/pre-receive", fmt::format("echo >>'{}'; kill -9 {}; sleep 0.3",
                                                      beside("tries").native(), daemon_pid()));

  run();

  BOOST_TEST(content_of(beside("tries")) == "\n");
  BOOST_TEST(pushes() == "refs/heads/trunk\n");
  BOOST_TEST(delivered()["landed"] == tip());
  BOOST_TEST(delivered()["base"] == tip("trunk^"));
}

BOOST_AUTO_TEST_CASE(push_sends_the_branch_alone_to_the_chosen_remote_and_never_by_force) {
  start_with("push");
  git({"remote", "rename", "origin", "fork"});
  git({"remote", "add", "origin", beside("nowhere")});
  set("remote", "fork");
  const std::string base = tip();
  const std::string id = launch_held();
  const std::string branch = card(id)["branch"];
  git_in(origin(), {"branch", branch, "trunk"});
  const std::string theirs = colleague_pushes({{"theirs.txt", "1\n"}}, branch);
  release();

  BOOST_TEST(has(stops_at(id, "conflict"), "never forces"));
  BOOST_TEST(remote_tip(branch) == theirs);

  git_in(card(id)["worktree"].get<std::string>(), {"merge", "--no-edit", "fork/" + branch});
  ctl({"retry", id});
  wait_done(id);
  BOOST_TEST(remote_tip(branch) == tip(branch));
  BOOST_TEST(remote_tip() == base);
  BOOST_TEST(tip() == base);
}

BOOST_AUTO_TEST_CASE(work_goes_on_while_the_remote_cannot_be_reached) {
  start_with("merge-push");
  fs::rename(origin(), beside("away"));
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "conflict"), "fetching from origin failed"));

  BOOST_TEST(has(warnings(), "could not be fetched"));
  fs::rename(beside("away"), origin());
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(work_on_the_base_itself_is_merged_with_the_remotes_news) {
  start_with("merge-push");
  set("workspace_mode", "main");
  colleague_pushes({{"early.txt", "1\n"}});
  const std::string id = launch_held("test -e early.txt && work");
  const std::string base = colleague_pushes({{"late.txt", "2\n"}});
  release();

  wait_done(id);

  BOOST_TEST(remote_tip() == tip());
  BOOST_TEST(git({"diff", "--name-only", base, "trunk"}) == "card1.py");
  BOOST_TEST(warnings() == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
