// Cards that are ready together, on a real repository.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

/// Card 1 holds the queue up, until the others have been approved behind it.
class Queue : public Project {
 public:
  /// `verdict` is shell code that runs after that hold.
  void given_queue(int cards, const std::string& verdict = "true",
                   const std::string& delivery = "merge") {
    start({{"parallel_tests", true}, {"max_agents", 8}});
    set("test_command",
        fmt::format("if [ -e NEWS -a -e card1.py -a ! -e '{0}/go' ]; then touch '{0}/holding'; "
                    "until [ -e '{0}/go' ]; do sleep 0.05; done; fi; {1}",
                    stage().native(), verdict));
    const Words filing{"--stage", "prepare", "--skip-plan-approval", "--delivery", delivery};
    for (int card = 1; card <= cards; ++card) file_card(fmt::format("Add part {}", card), filing);
    for (int card = 1; card <= cards; ++card) wait_at(std::to_string(card), "review");
    commit({{"NEWS", "news\n"}});
    ctl({"approve", "1"});
    await_hold();
    for (int card = 2; card <= cards; ++card) enqueue(std::to_string(card));
  }

  void enqueue(const std::string& id) const {
    ctl({"approve", id});
    BOOST_TEST_REQUIRE(eventually([&] { return has(card(id)["activity"].dump(), "merge queue"); }));
  }

  Json delivery_of(int card) const {
    for (const Json& event : events("work.delivered")) {
      if (event["card"] == card) return event["data"];
    }
    return {};
  }

  /// Every commit that the branch has been at since it had the news.
  Words stations() const {
    const std::string log = git({"reflog", "--format=%H", "trunk"});
    Words commits;
    for (const std::string_view commit : lines_of(log)) {
      if (has(git({"ls-tree", "--name-only", std::string(commit)}), "card"))
        commits.emplace_back(commit);
    }
    return commits;
  }

  void expect_only_tested_trees_landed() const {
    const Words tested = commits_of("tests");
    for (const std::string& commit : stations()) BOOST_TEST(contains(tested, commit));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(batches, Queue)

BOOST_AUTO_TEST_CASE(they_are_tested_as_one_and_each_keeps_its_commit_and_its_revert) {
  given_queue(4);

  release();
  for (const char* id : {"1", "2", "3", "4"}) wait_done(id);

  BOOST_TEST(stations().size() == 2U);
  expect_only_tested_trees_landed();
  BOOST_TEST(delivery_of(3)["base"] == delivery_of(2)["landed"]);
  BOOST_TEST(delivery_of(3)["tested"] == tip());
  BOOST_TEST(git({"show", "--name-only", "--format=", delivery_of(3)["landed"]}) == "card3.py");
  ctl({"revert", "3"});
  wait_done("5");
  BOOST_TEST(join(landed(), " ") == "NEWS README.md card1.py card2.py card4.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE(only_the_guilty_card_of_a_red_batch_goes_back) {
  script("executor", {"work && review", "hold && exit 1"});
  given_queue(5, "[ ! -e card2.py -o ! -e card4.py ]");

  release();
  for (const char* id : {"1", "2", "3", "5"}) wait_done(id);
  wait_at("4", "failure");

  BOOST_TEST(!contains(landed(), "card4.py"));
  expect_only_tested_trees_landed();
  for (const Json& told : events("feedback.given")) BOOST_TEST(told["card"] == 4);
}

BOOST_AUTO_TEST_CASE(a_card_that_is_stopped_takes_its_work_out_of_the_batch) {
  given_queue(
      4,
      fmt::format(
          "if [ -e card2.py -a -e card4.py -a -e card3.py ]; then touch '{}/batch'; sleep 600; fi",
          stage().native()));
  release();
  BOOST_TEST_REQUIRE(eventually([&] { return is_there(stage() / "batch"); }));

  ctl({"stop", "3"});

  wait_done("2");
  wait_done("4");
  BOOST_TEST(!contains(landed(), "card3.py"));
  expect_only_tested_trees_landed();
}

BOOST_AUTO_TEST_CASE(after_a_kill_in_the_middle_each_lands_once) {
  given_queue(4, fmt::format("if [ -e card2.py -a -e card4.py ]; then touch '{0}/batch'; until [ "
                             "-e '{0}/on' ]; do sleep 0.05; done; fi",
                             stage().native()));
  release();
  BOOST_TEST_REQUIRE(eventually([&] { return is_there(stage() / "batch"); }));

  kill_daemon();
  write_file(stage() / "on", "");

  for (const char* id : {"2", "3", "4"}) wait_done(id);
  BOOST_TEST(events("work.delivered").size() == 4U);
  BOOST_TEST(git({"rev-list", "--count", "trunk", "--", "card*"}) == "4");
  expect_only_tested_trees_landed();
}

BOOST_AUTO_TEST_CASE(a_file_of_the_users_holds_up_only_the_card_that_would_overwrite_it) {
  given_queue(4);
  write("card3.py", "mine\n");

  release();

  wait_at("3", "conflict");
  wait_done("2");
  wait_done("4");
  BOOST_TEST(read("card3.py") == "mine\n");
}

BOOST_AUTO_TEST_CASE(a_batch_is_pushed_as_one) {
  const fs::path remote = beside("remote.git");
  git({"clone", "--quiet", "--bare", root(), remote});
  git({"remote", "add", "origin", remote});
  git({"fetch", "--quiet", "origin"});
  git_in(remote, {"config", "core.logAllRefUpdates", "true"});
  given_queue(4, "true", "merge-push");

  release();
  for (const char* id : {"1", "2", "3", "4"}) wait_done(id);

  BOOST_TEST(git_in(remote, {"rev-parse", "trunk"}) == tip());
  BOOST_TEST(lines_of(git_in(remote, {"reflog", "trunk"})).size() == 2U);
  BOOST_TEST(join(landed(), " ") ==
             "NEWS README.md card1.py card2.py card3.py card4.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE(cards_that_each_add_a_line_to_one_file_cost_one_repair_each) {
  commit({{"NEWS", "news\n"}});
  start();
  script("executor", {"echo \"$GRID_CARD\" >>NEWS; touch $T/at$GRID_CARD; hold; review",
                      "sed -i '/^[<=>]/d' NEWS; review"});
  for (const char* id : {"1", "2", "3", "4"}) {
    json({"quick", fmt::format("fix typo {}", id), "--detach"});
    BOOST_TEST_REQUIRE(eventually([&] { return is_there(stage() / fmt::format("at{}", id)); }));
  }

  release();
  for (const char* id : {"1", "2", "3", "4"}) wait_done(id);

  BOOST_TEST(calls("executor").size() == 7U);
  BOOST_TEST(lines_of(read("NEWS")).size() == 5U);
  for (const Json& told : events("feedback.given")) BOOST_TEST(told["data"]["kind"] == "conflicts");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
