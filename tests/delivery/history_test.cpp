// The commits that work becomes, and the bases that it can be delivered to.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

class Chronicle : public Project {
 public:
  /// Of the commits that the branch has gained, the oldest first.
  std::string subjects_since(const std::string& commit, const std::string& branch = "trunk") const {
    return git({"log", "--reverse", "--format=%s", commit + ".." + branch});
  }
  /// An executor that commits twice, and gives these messages in turn.
  void work_in_steps(const Words& messages) {
    Words turns;
    for (const std::string& message : messages) {
      turns.push_back(
          "work; git add -A; git commit -qnm wip; echo 'B = 1' >b.py; review 'commit_message: \"" +
          message + "\"'");
    }
    script("executor", turns);
  }
  std::string chore(const std::string& title, Words flags = {}) const {
    flags.insert(flags.end(), {"--type", "chore", "--skip-human-review", "--stage", "prepare"});
    return file_card(title, flags);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(squashing, Chronicle)

BOOST_AUTO_TEST_CASE(a_card_is_one_commit_with_its_executors_message_and_the_approved_files) {
  work_in_steps({R"(Add search [skip ci]\n\nShoppers asked.\nGrid-Card: 9)"});
  start();
  const std::string before = tip();

  run();

  BOOST_TEST(subjects_since(before) == "Add search");
  BOOST_TEST(git({"log", "-1", "--format=%b"}).starts_with("Shoppers asked.\n\nGrid-Card: 1\n"));
  const std::string approved = events("work.approved").back()["data"]["commit"];
  BOOST_TEST(tip("trunk^{tree}") == tip(approved + "^{tree}"));
  BOOST_TEST(has(git({"for-each-ref", "--contains", approved}), "refs/grid/"));
  BOOST_TEST(json({"blame", tip()})["commits"][0]["card"] == 1);
}

BOOST_AUTO_TEST_CASE(it_is_one_commit_also_where_the_base_has_moved_on) {
  start();
  const std::string id = launch_held();
  const std::string later = commit({{"NEWS", "news\n"}});

  release();
  wait_done(id);

  BOOST_TEST(git({"log", "-1", "--format=%P"}) == later);
  BOOST_TEST(contains(commits_of("tests"), tip()));
  BOOST_TEST(json({"blame", tip()})["commits"][0]["landed"] == tip());
}

BOOST_AUTO_TEST_CASE(a_mission_is_one_commit_for_each_subcard) {
  script("planner", {"plan 'subcards: [{title: First}, {title: Second}]'"});
  script("executor",
         {R"(work; git add -A; git commit -qm wip; review "commit_message: Part $GRID_CARD")"});
  script("verifier", {"hold; verdict pass"});
  start();
  const std::string id =
      json({"run", "Build the shop", "--route", "pipeline", "--detach"})["id"].dump();
  await_hold();
  const std::string later = commit({{"NEWS", "news\n"}});

  release();
  wait_done(id);

  const std::string subjects = subjects_since(later);
  BOOST_TEST((subjects == "Part 2\nPart 3" || subjects == "Part 3\nPart 2"), subjects);
  BOOST_TEST(json({"blame", "card2.py"})["commits"][0]["card"] == 2);
}

BOOST_AUTO_TEST_CASE(a_setting_keeps_the_steps) {
  work_in_steps({"Add search"});
  start();
  set("squash", "false");
  const std::string before = tip();

  run();

  BOOST_TEST(subjects_since(before).starts_with("wip\n"));
}

BOOST_AUTO_TEST_CASE(a_hook_that_refuses_a_message_gets_another_and_no_repair_is_spent) {
  hook("commit-msg", R"(head -1 "$1" | grep -q '^SHOP-[0-9]' || { echo NAME_A_TICKET; exit 1; })");
  work_in_steps({"Add search", "SHOP-7 Add search"});
  start();
  const std::string before = tip();

  run();

  BOOST_TEST(subjects_since(before) == "SHOP-7 Add search");
  BOOST_TEST(has(calls("executor").at(1).prompt, "NAME_A_TICKET"));
  BOOST_TEST(events("feedback.given").at(0)["data"]["kind"] == "message");
}

BOOST_AUTO_TEST_CASE(a_message_of_grids_own_is_put_right_without_an_agent) {
  for (const char* squash : {"true", "false"}) {
    BOOST_TEST_INFO_SCOPE(squash);
    Chronicle project;
    project.hook("commit-msg", R"(head -1 "$1" | grep -qE '^(feat|chore): [a-z]')");
    project.start();
    project.set("squash", squash);

    project.run();

    BOOST_TEST(has(project.git({"log", "-1", "--format=%s"}), ": "));
    BOOST_TEST(project.calls("executor").size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_revert_says_what_it_undoes_in_a_form_that_the_hook_takes) {
  hook("commit-msg", R"(head -1 "$1" | grep -qE '^(feat|revert): [a-z]')");
  work_in_steps({"Add search"});
  start();
  run();
  BOOST_TEST(has(warnings(), "feat: add search"));

  ctl({"revert", "1"});
  wait_done("2");

  BOOST_TEST(git({"log", "-1", "--format=%B"})
                 .starts_with("revert: implement search\n\nThis reverts card 1"));
}

BOOST_AUTO_TEST_CASE(a_person_gives_the_message_that_nobody_else_could) {
  hook("commit-msg", R"(grep -q SHOP-7 "$1")");
  start();
  BOOST_TEST(has(run(4)["waiting"]["message"].get<std::string>(), "card edit 1 --commit-message"));

  ctl({"card", "edit", "1", "--commit-message", "SHOP-7 Search"});

  expect_retry_lands("1");
  BOOST_TEST(git({"log", "-1", "--format=%s"}) == "SHOP-7 Search");
}

BOOST_AUTO_TEST_CASE(a_branch_that_was_squash_merged_has_landed) {
  start();
  const std::string branch = run(0, {"--delivery", "branch"})["branch"];
  commit({{"NEWS", "news\n"}});
  git({"merge", "--squash", branch});
  commit({});
  commit({{"card1.py", "changed = 1\n"}});

  BOOST_TEST(json({"status"})["to_land"].empty());
  ctl({"branch", "cleanup"});
  BOOST_TEST(git({"branch", "--list", "grid/*"}) == "");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(stacking, Chronicle)

BOOST_AUTO_TEST_CASE(a_card_builds_on_its_blockers_branch_and_lands_after_it) {
  script("executor", {R"(ls >"$T/saw-$GRID_CARD"; work; review)"});
  start();
  wait_done(chore("First", {"--delivery", "branch"}));
  const std::string before = commit({{"NEWS", "news\n"}});

  const std::string second = chore("Second", {"--blocked-by", "1"});

  BOOST_TEST(has(stops_at(second, "conflict"), "gridctl land 1"));
  BOOST_TEST(has(content_of(stage() / "saw-2"), "NEWS\nREADME.md\ncard1.py"));
  BOOST_TEST(!has(ctl({"card", "diff", second}), "card1.py"));
  BOOST_TEST(tip() == before);
  ctl({"land", "1"});
  wait_done(second);
  BOOST_TEST(subjects_since(before) == "First\nSecond");
}

BOOST_AUTO_TEST_CASE(a_branch_is_stacked_on_its_blockers) {
  start();
  set("delivery", "branch");
  const std::string before = tip();
  wait_done(chore("First"));

  const std::string branch = wait_done(chore("Second", {"--blocked-by", "1"}))["branch"];

  BOOST_TEST(subjects_since(before, branch) == "First\nSecond");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(changed_bases, Chronicle)

BOOST_AUTO_TEST_CASE(a_reworded_base_strands_no_card) {
  for (const char* squash : {"true", "false"}) {
    BOOST_TEST_INFO_SCOPE(squash);
    Chronicle project;
    project.start();
    project.set("squash", squash);
    const std::string id = project.launch_held();
    project.git({"commit", "--quiet", "--amend", "--message=Better words"});
    const std::string reworded = project.tip();

    project.release();
    project.wait_done(id);

    BOOST_TEST(project.git({"log", "-1", "--format=%P"}) == reworded);
    BOOST_TEST(project.calls("executor").size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_renamed_base_strands_no_card_and_no_project) {
  start();
  const std::string id = launch_held();
  git({"branch", "--move", "trunk", "main"});

  release();
  wait_done(id);

  BOOST_TEST(contains(landed("main"), "card1.py"));
  BOOST_TEST(run()["delivered"]["target"] == "main");
}

BOOST_AUTO_TEST_CASE(what_was_dropped_from_the_base_never_comes_back) {
  start();
  set("squash", "false");
  const std::string dropped = commit({{"oops.txt", "not for anyone\n"}});
  const std::string id = launch_held();
  git({"reset", "--quiet", "--hard", "HEAD~"});
  release();
  BOOST_TEST(has(stops_at(id, "conflict"), "gridctl branch sync 1"));

  ctl({"branch", "sync", id});
  wait_done(id);

  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(!has(git({"log", "--name-only", "trunk"}), "oops.txt"));
  BOOST_TEST(!has(git({"rev-list", "trunk"}), dropped));
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_conflicts_of_a_sync_go_to_the_executor_and_no_marker_lands) {
  script("executor", {"work; review", "echo 'both = 1' >card1.py; review"});
  start();
  set("require_human_approval", "true");
  run(4);
  commit({{"card1.py", "mine = 1\n"}});

  ctl({"branch", "sync", "1"});
  ctl({"wait", "1"}, 4);

  BOOST_TEST(has(calls("executor").at(1).prompt,
                 "Merging trunk into the branch has left conflict markers in card1.py"));
  BOOST_TEST(events("work.checked").size() == 2U);
  ctl({"approve", "1"});
  wait_done("1");
  BOOST_TEST(!has(git({"log", "--patch", "trunk"}), "<<<<<<<"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
