// What lands when the base does not stand still.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

std::string stages_of(const Project& project) {
  Words stages;
  for (const Json& moved : project.events("card.moved")) stages.push_back(moved["data"]["to"]);
  return join(stages, " ");
}

/// Each time that a merge is tested, and until `times` is reached, someone else commits.
void outrun_merges(const Project& project, int times) {
  project.set("test_command",
              fmt::format("[ -e NEWS ] && [ -e card1.py ] || exit 0; "
                          "cd \"$(git rev-parse --git-common-dir)/..\"; "
                          "[ $(git log --oneline --grep=Outrun | wc -l) -ge {} ] || "
                          "{{ echo >>RIVAL && git add RIVAL && git commit -m Outrun; }}",
                          times));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(merges, Project)

BOOST_AUTO_TEST_CASE(on_a_still_base_the_approved_steps_themselves_land) {
  start();
  set("squash", "false");
  script("executor",
         {"work && git add . && git commit -qm Mine && echo 'X = 1' >left.py && review"});

  run();

  BOOST_TEST(events("work.approved").at(0)["data"]["commit"] == tip());
  BOOST_TEST(git({"log", "-1", "--format=%s", "trunk^"}) == "Mine");
  // What the agent left uncommitted is work too.
  BOOST_TEST(git({"diff", "--name-only", "trunk^", "trunk"}) == "left.py");
  const std::string trailers = git({"log", "-1", "--format=%(trailers)", "trunk"});
  BOOST_TEST(has(trailers, "Grid-Card: 1"));
  BOOST_TEST(has(trailers, "Grid-Workspace: "));
}

BOOST_AUTO_TEST_CASE(a_base_that_moved_is_merged_and_tested_as_merged) {
  commit({{"list.txt", "a\nb\nc\nd\ne\n"}});
  start();
  set("squash", "false");
  const std::string id = launch_held("sed -i s/a/card/ list.txt");
  for (const char* name : {"one", "two", "three", "four"}) commit({{name, name}});
  const std::string base = commit({{"list.txt", "a\nb\nc\nd\nbase\n"}});
  release();

  wait_done(id);

  BOOST_TEST(read("list.txt") == "card\nb\nc\nd\nbase\n");
  BOOST_TEST(git({"diff", "--name-only", base, "trunk"}) == "list.txt");
  const Json delivered = events("work.delivered").at(0);
  BOOST_TEST(delivered["data"]["base"] == base);
  BOOST_TEST(delivered["data"]["landed"] == tip());
  BOOST_TEST(delivered["data"]["approved"] == tip("trunk^2"));
  BOOST_TEST(tip("trunk^1") == base);
  const Json tested = events("command.ran").back();
  BOOST_TEST(tested["data"]["run"]["commit"] == tip());
  BOOST_TEST(tested["seq"] < delivered["seq"]);
  BOOST_TEST(status() == "");
}

BOOST_AUTO_TEST_CASE(a_conflict_goes_back_to_the_executor) {
  start();
  const std::string id = launch_held("echo '# Card' >README.md",
                                     "cp README.md \"$T/seen\" && echo '# Both' >README.md");
  const std::string base = commit({{"README.md", "# Base\n"}});
  release();

  wait_done(id);

  const std::vector<Call> runs = calls("executor");
  BOOST_TEST_REQUIRE(runs.size() == 2U);
  BOOST_TEST(has(runs[1].prompt, "README.md"));
  BOOST_TEST(runs[1].environment.at("GRID_CONVERSATION") ==
             runs[0].environment.at("GRID_CONVERSATION"));
  for (const char* part : {"<<<<<<<", "# Card", "# Base"}) {
    BOOST_TEST(has(content_of(stage() / "seen"), part));
  }
  BOOST_TEST(stages_of(*this) ==
             "prepare doing review verify deliver doing review verify deliver closed");
  BOOST_TEST(read("README.md") == "# Both\n");
  BOOST_TEST(tip("trunk@{1}") == base);
}

BOOST_AUTO_TEST_CASE(a_conflict_that_is_left_in_the_files_never_lands) {
  start();
  const std::string id = launch_held("echo '# Card' >README.md", "true");
  const std::string base = commit({{"README.md", "# Base\n"}});
  release();

  const Json waiting = json({"wait", id, "--timeout", "90"}, 4);

  BOOST_TEST(waiting["verification"]["status"] == "CRITICAL_ANOMALY");
  BOOST_TEST(tip() == base);
}

BOOST_AUTO_TEST_CASE(red_merged_tests_go_back_to_the_executor) {
  start();
  const std::string id = launch_held("work && touch old_way", "test -e NEWS && rm old_way");
  const std::string base =
      commit({{"NEWS", "news\n"},
              {"tests/run.sh", "[ ! -e old_way ] || { echo OLD_WAY_GONE; false; }\n"}});
  release();

  wait_done(id);

  BOOST_TEST(has(calls("executor").at(1).prompt, "OLD_WAY_GONE"));
  BOOST_TEST(stages_of(*this) ==
             "prepare doing review verify deliver doing review verify deliver closed");
  BOOST_TEST(join(landed(), " ") == "NEWS README.md card1.py tests/run.sh");
  BOOST_TEST(tip("trunk@{1}") == base);
}

BOOST_AUTO_TEST_CASE(a_merge_that_is_outrun_is_made_again_three_times) {
  start();
  outrun_merges(*this, 3);
  const std::string id = launch_held();
  commit({{"NEWS", "news\n"}});
  release();

  wait_done(id);

  BOOST_TEST(git({"log", "-4", "--format=%s", "trunk^1"}) ==
             "Outrun\nOutrun\nOutrun\nChange files");
  BOOST_TEST(delivered()["landed"] == tip());
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_base_that_keeps_moving_waits_for_a_person) {
  start();
  outrun_merges(*this, 4);
  const std::string id = launch_held();
  commit({{"NEWS", "news\n"}});
  release();

  BOOST_TEST(has(stops_at(id, "conflict"), "trunk"));
  BOOST_TEST(!contains(landed(), "card1.py"));

  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(two_cards_take_turns_and_are_tested_together) {
  start();
  set("parallel_tests", "true");
  // The first merge to be tested holds up the queue.
  set("test_command", fmt::format("[ -e NEWS ] && [ -e card1.py ] || exit 0; cd '{}'; "
                                  "touch holding; until [ -e go ]; do sleep 0.05; done",
                                  stage().native()));
  const Words flags{"--stage", "prepare", "--skip-plan-approval"};
  const std::string first = file_card("Add a cart", flags);
  const std::string second = file_card("Add a till", flags);
  wait_at(first, "review");
  wait_at(second, "review");
  const std::string base = commit({{"NEWS", "news\n"}});

  ctl({"approve", first});
  await_hold();
  ctl({"approve", second});
  BOOST_TEST(eventually([&] { return has(ctl({"why", second}), "in the merge queue of trunk"); }));
  release();
  wait_done(first);
  wait_done(second);

  const std::vector<Json> deliveries = events("work.delivered");
  BOOST_TEST_REQUIRE(deliveries.size() == 2U);
  BOOST_TEST(deliveries[0]["card"].dump() == first);
  BOOST_TEST(deliveries[0]["data"]["base"] == base);
  BOOST_TEST(deliveries[1]["data"]["base"] == deliveries[0]["data"]["landed"]);
  BOOST_TEST(join(landed(), " ") == "NEWS README.md card1.py card2.py tests/run.sh");
  // Each card's branch and its merge, and each base that they did not make once.
  BOOST_TEST(commits_of("tests").size() == 4U);
  BOOST_TEST(commits_of("base-tests").size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_card_says_that_it_waits_for_anothers_tests) {
  start();
  set("test_command", fmt::format("[ -e card1.py ] || exit 0; cd '{}'; "
                                  "touch holding; until [ -e go ]; do sleep 0.05; done",
                                  stage().native()));
  const Words flags{"--stage", "prepare", "--skip-plan-approval"};
  const std::string first = file_card("Add a cart", flags);
  await_hold();
  const std::string second = file_card("Add a till", flags);

  BOOST_TEST(eventually([&] { return has(card(second)["activity"].dump(), "parallel_tests"); }));
  BOOST_TEST(!has(card(first)["activity"].dump(), "waiting"));
  release();
  wait_at(second, "review");
}

BOOST_AUTO_TEST_CASE(a_commit_after_the_approval_voids_it) {
  start();
  const std::string id = file_card("Add a cart", {"--stage", "prepare", "--skip-plan-approval"});
  const fs::path tree = wait_at(id, "review")["worktree"].get<std::string>();
  write("card1.py", "in the way\n");
  ctl({"approve", id});
  wait_at(id, "conflict");
  const std::string late = commit_in(tree, {{"late.py", "LATE = 1\n"}});
  fs::remove(root() / "card1.py");

  ctl({"retry", id});

  BOOST_TEST(wait_at(id, "review")["verification"]["commit"] == late);
  BOOST_TEST(!contains(landed(), "card1.py"));
  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(tip("trunk^{tree}") == tip(late + "^{tree}"));
}

BOOST_AUTO_TEST_CASE(work_that_passes_only_by_an_ignored_file_does_not_land) {
  commit({{".gitignore", "*.local\n"}});
  start();
  set("test_command", "test ! -e card1.py || test -e needed.local");
  script("executor", {"work && touch needed.local && review"});
  BOOST_TEST(has(stops_at(launch(), "failure"), "the tests fail"));
  BOOST_TEST(!contains(landed(), "card1.py"));
}

BOOST_AUTO_TEST_CASE(a_commit_that_was_taken_off_the_base_is_not_brought_back) {
  commit({{"mistake.txt", "oops\n"}});
  const std::string mistake = tip();
  start();
  const std::string id = launch_held();
  git({"reset", "--hard", "HEAD^"});
  release();
  BOOST_TEST(has(stops_at(id, "conflict"), "no longer holds"));

  git({"-C", card(id)["worktree"], "rebase", "--onto", "trunk", mistake});
  expect_retry_lands(id);
  BOOST_TEST(!contains(landed(), "mistake.txt"));
}

BOOST_AUTO_TEST_CASE(a_commit_made_during_the_checks_is_kept_and_checked) {
  start();
  set("test_command",
      "[ -e card1.py ] || exit 0; cd ../1; test -e mine.txt || { touch mine.txt; git add .; git "
      "commit -qm Mine; }");
  wait_done(launch());
  BOOST_TEST(contains(landed(), "mine.txt"));
}

BOOST_AUTO_TEST_CASE(an_edit_that_was_not_approved_is_kept_and_its_place_is_told) {
  start();
  set("auto_approve", "false");
  const std::string id = launch();
  const fs::path worktree = wait_at(id, "review")["worktree"].get<std::string>();
  // One that is there earlier holds the approval up.
  hook("post-merge", "echo mine >" + shell_quoted((worktree / "draft.txt").native()));
  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(!contains(landed(), "draft.txt"));
  BOOST_TEST(has(events("warning.raised").at(0).dump(), "draft.txt"));
  BOOST_TEST(has(ever_committed(), "draft.txt"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
