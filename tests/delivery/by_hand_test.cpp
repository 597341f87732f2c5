// The morning after: the digest, landing what was left on a branch, and a person's own fixes.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

class Morning : public Project {
 public:
  /// Card 1 is done, and on its branch.
  std::string leave_on_a_branch(const Words& flags = {"--delivery", "branch"}) {
    start();
    const Json done = run(0, flags);
    BOOST_TEST_REQUIRE(done["may_land"] == true);
    return done["branch"];
  }
  std::size_t runs() const { return events("run.started").size(); }
  fs::path worktree() const { return card("1")["worktree"].get<std::string>(); }
  std::string refusal(const Words& command) const { return json(command, 3)["error"].dump(); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(landing, Morning)

BOOST_AUTO_TEST_CASE(a_card_that_was_moved_to_inbox_and_back_can_be_landed_and_reverted) {
  const auto move_there_and_back = [&] {
    ctl({"card", "move", "1", "inbox"});
    ctl({"card", "move", "1", "closed"});
  };
  leave_on_a_branch({"--delivery", "branch"});

  move_there_and_back();
  ctl({"land", "1"});
  BOOST_TEST(contains(landed(), "card1.py"));

  move_there_and_back();
  BOOST_TEST(has(ctl({"revert", "1"}), "#2"));
}

BOOST_AUTO_TEST_CASE(work_lands_from_its_branch_tested_and_with_no_agent) {
  for (const Words& flags : {Words{"--delivery", "branch"}, Words{"--commit", "off"}}) {
    BOOST_TEST_INFO_SCOPE(flags[0]);
    Morning project;
    const std::string branch = project.leave_on_a_branch(flags);
    project.set("deliver_instructions", "Announce it.");
    BOOST_TEST(has(project.ctl({"wait", "1"}), "gridctl land 1"));
    BOOST_TEST(has(project.ctl({"status"}), "gridctl land 1"));
    BOOST_TEST(
        has(project.refusal({"card", "edit", "1", "--delivery", "merge"}), "gridctl land 1"));
    project.commit({{"NEWS", "news\n"}});
    const std::size_t before = project.runs();

    const Json done = project.json({"land", "1"});

    BOOST_TEST(done["resolution"] == "done");
    BOOST_TEST(done["delivered"]["commit"] == project.tip());
    BOOST_TEST(contains(project.landed(), "card1.py"));
    BOOST_TEST(contains(project.commits_of("tests"), project.tip()));
    BOOST_TEST(project.runs() == before);
    BOOST_TEST(project.git({"branch", "--list", "grid/*"}) == "");
    BOOST_TEST(project.json({"status"})["to_land"].empty());
    BOOST_TEST(has(project.refusal({"land", "1"}), "landed already"));
  }
}

BOOST_AUTO_TEST_CASE(work_that_a_person_approved_is_not_verified_again) {
  start();
  set("require_human_approval", "true");
  run(4, {"--delivery", "branch"});
  ctl({"approve", "1"});
  wait_done("1");
  const std::size_t before = runs();
  commit({{"NEWS", "news\n"}});

  ctl({"land", "1"});

  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(runs() == before);
}

BOOST_AUTO_TEST_CASE(a_merge_that_fails_stops_until_a_person_asks_for_an_agent) {
  leave_on_a_branch();
  commit({{"card1.py", "mine = 1\n"}});
  const std::string base = tip();
  const std::size_t before = runs();

  BOOST_TEST(has(json({"land", "1"}, 4)["waiting"].dump(), "conflicts with trunk in card1.py"));
  BOOST_TEST(tip() == base);
  BOOST_TEST(runs() == before);

  ctl({"retry", "1"});
  wait_done("1");
  BOOST_TEST(calls("executor").size() == 2U);
  BOOST_TEST(has(read("card1.py"), "def value"));
}

BOOST_AUTO_TEST_CASE(a_conflict_is_resolved_by_hand_as_the_message_says) {
  leave_on_a_branch();
  commit({{"card1.py", "mine = 1\n"}});
  BOOST_TEST(has(ctl({"land", "1"}, 4), "`git merge trunk`"));

  git({"-C", worktree(), "merge", "--quiet", "-X", "ours", "trunk"});
  BOOST_TEST(!has(ctl({"recheck", "1"}), "Plan approved"));

  BOOST_TEST(has(read("card1.py"), "def value"));
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(giving_a_landing_up_keeps_the_branch) {
  const std::string branch = leave_on_a_branch();
  commit({{"card1.py", "mine = 1\n"}});
  ctl({"land", "1"}, 4);

  ctl({"reject", "1"});

  ctl({"wait", "1"}, 1);
  BOOST_TEST(contains(landed(branch), "card1.py"));
}

BOOST_AUTO_TEST_CASE(a_deleted_branch_can_be_brought_back_and_is_not_said_to_be_cleaned_up) {
  const std::string branch = leave_on_a_branch();
  const std::string commit = tip(branch);
  git({"branch", "-D", branch});

  BOOST_TEST(has(refusal({"land", "1"}), "git branch " + branch + " " + commit.substr(0, 7)));
  BOOST_TEST(json({"branch", "cleanup"}).empty());
}

BOOST_AUTO_TEST_CASE(a_commit_that_was_added_to_the_branch_is_checked_first) {
  const std::string branch = leave_on_a_branch();
  git({"switch", "--quiet", branch});
  commit({{"broken", ""}});
  BOOST_TEST(has(refusal({"land", "1"}), "is checked out"));
  git({"switch", "--quiet", "trunk"});

  BOOST_TEST(json({"land", "1"}, 4)["waiting"]["kind"] == "review");

  BOOST_TEST(!contains(landed(), "card1.py"));
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(what_was_merged_by_hand_is_not_offered) {
  git({"merge", "--quiet", leave_on_a_branch()});
  BOOST_TEST(json({"status"})["to_land"].empty());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(rechecking, Morning)

BOOST_AUTO_TEST_CASE(a_persons_fix_is_checked_with_no_executor_and_no_report) {
  start();
  script("executor", {"work; touch broken; hold"});
  launch();
  await_hold();
  BOOST_TEST(has(refusal({"recheck", "1"}), "gridctl stop 1"));
  ctl({"stop", "1"});
  BOOST_TEST(has(refusal({"card", "move", "1", "review"}), "gridctl recheck 1"));

  BOOST_TEST(json({"recheck", "1"}, 4)["waiting"]["kind"] == "failure");

  fs::remove(worktree() / "broken");
  write_file(worktree() / "fixed.txt", "By hand.\n");
  ctl({"recheck", "1"});
  BOOST_TEST(contains(landed(), "fixed.txt"));
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(an_edit_in_the_worktree_is_noticed_before_the_work_is_approved) {
  start();
  set("require_human_approval", "true");
  run(4);
  write_file(worktree() / "README.md", "Better.\n");

  BOOST_TEST(has(refusal({"approve", "1"}), "gridctl recheck 1"));
  BOOST_TEST(has(refusal({"card", "move", "1", "deliver"}), "gridctl recheck 1"));

  BOOST_TEST(json({"recheck", "1"}, 4)["waiting"]["kind"] == "review");
  ctl({"approve", "1"});
  wait_done("1");
  BOOST_TEST(read("README.md") == "Better.\n");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(the_digest, Morning)

BOOST_AUTO_TEST_CASE(says_what_closed_once_and_what_waits_each_time) {
  start();
  script("executor", {"work; review 'cost_usd: 1.25'"});
  run(0, {"--delivery", "branch"});
  wait_at(file_card("Needs a yes", {"--stage", "prepare"}), "plan");
  script("executor", {"touch broken; review"});
  wait_at(file_card("Breaks", {"--type", "chore", "--stage", "prepare"}), "failure");

  const Json all = json({"digest", "--since", "1h ago"});
  BOOST_TEST(all["done"].at(0)["id"] == 1);
  BOOST_TEST(all["waiting"].at(0)["id"] == 2);
  BOOST_TEST(all["failed"].at(0)["id"] == 3);
  BOOST_TEST(all["spent"]["runs"] == runs());
  BOOST_TEST(all["spent"]["cost_usd"] == 1.25);

  const std::string first = ctl({"digest"});
  for (const char* words :
       {"Done 1", "$1.25", "gridctl approve 2", "gridctl retry 3", "gridctl land 1"})
    BOOST_TEST(has(first, words), words);

  ctl({"reject", "2"});
  ctl({"server", "stop"});
  const Json second = json({"digest"});
  BOOST_TEST(second["done"].empty());
  BOOST_TEST(second["undone"].at(0)["id"] == 2);
  BOOST_TEST(second["failed"].size() == 1U);
  BOOST_TEST(second["spent"]["runs"] == 0);

  const std::string last_run = events("run.started").back()["seq"].dump();
  BOOST_TEST(json({"budget", "report", "--since", last_run})["total"]["runs"] == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
