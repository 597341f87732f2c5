#include "tests/crashes/mission.hpp"

#include <fmt/core.h>

namespace grid::test {

void Mission::prepare() {
  const std::string run_all = "for test in tests/*_test.sh; do sh $test || exit; done\n";
  commit({{"tests/run.sh", tally("tests") + "\n" + content_of(root() / "tests/run.sh") + run_all},
          {"tests/shop_test.sh", "test -e README.md\n"},
          {"README.md", "# Shop\n\nIt sells things.\n"}});
  start({{"max_agents", 1}, {"proof", "required"}, {"check_commands", {tally("lint")}}});
  // Both sides change the README, so that the merge needs a worktree.
  script("planner", {fmt::format("(cd '{}' && echo news >NEWS && sed -i s/Shop/Store/ README.md && "
                                 "git add NEWS README.md && git commit -qm 'Move on') && plan",
                                 root().native())});
  script("executor",
         {"work && echo More. >>README.md && gridctl card tick 1 1 >&2 && touch broken && review",
          "rm broken && echo \"grep -q 'return 1$' card1.py\" >>tests/shop_test.sh && review"});
}

void Mission::expect_done_once() const {
  for (const auto& [role, wanted] :
       {std::pair{"planner", 1U}, {"executor", 2U}, {"verifier", 1U}}) {
    const std::vector<Call> runs = calls(role);
    BOOST_TEST(runs.size() == wanted, role << " ran " << runs.size() << " times");
    for (const Call& call : runs) BOOST_TEST(call.starts == 1U);
  }
  std::size_t test_runs = 0;
  for (const char* purpose : {"tests", "base-tests", "old-tests", "without-source", "mutant"}) {
    BOOST_TEST(commands_logged(purpose) > 0U, "nothing ran for " << purpose);
    test_runs += commands_logged(purpose);
  }
  BOOST_TEST(tallied("tests") == test_runs + 1);  // And the try of `init`.
  BOOST_TEST(tallied("lint") == commands_logged("check"));

  const std::vector<Json> deliveries = events("work.delivered");
  BOOST_TEST_REQUIRE(deliveries.size() == 1U);
  BOOST_TEST(deliveries[0]["data"]["landed"] == git({"rev-parse", "trunk"}));
  BOOST_TEST(git({"rev-parse", "trunk^@"}) == git({"rev-parse", "trunk@{1}"}));
  BOOST_TEST(git({"log", "-1", "--format=%s", "trunk@{1}"}) == "Move on");
  // The tick, what the first run left, and the repair.
  const std::string steps = events("work.squashed").at(0)["data"]["approved"];
  BOOST_TEST(git({"rev-list", "--count", "trunk.." + steps}) == "3");
  BOOST_TEST(join(landed(), " ") == "NEWS README.md card1.py tests/run.sh tests/shop_test.sh");
  BOOST_TEST(git({"show", "trunk:card1.py"}).ends_with("return 1"));
  expect_nothing_left();
}

void Mission::prepare_pipeline() {
  start();
  script("planner", {"plan 'subcards: [{key: a, title: a}, {key: b, title: b}, {key: c, title: c, "
                     "blocked_by: [a, b]}]'"});
  script("executor", {"case $GRID_TITLE in a) block 'ask: {question: Which}' ;; b) echo 'WHO = 2' "
                      ">same.py && review ;; "
                      "c) cp same.py copy.py && review ;; esac",
                      "echo 'WHO = 1' >same.py && review", "echo 'WHO = 3' >same.py && review"});
}

void Mission::see_pipeline_through() const {
  run(4, {"--route=pipeline", "--skip-scout", "--parallel=1"});
  wait_done("3");
  ctl({"answer", "2", "The first"});
  wait_done("1");

  for (const auto& [role, wanted] :
       {std::pair{"planner", 1U}, {"executor", 5U}, {"integrator", 1U}, {"reviewer", 1U}}) {
    const std::vector<Call> runs = calls(role);
    BOOST_TEST(runs.size() == wanted, role << " ran " << runs.size() << " times");
    for (const Call& call : runs) BOOST_TEST(call.starts == 1U);
  }
  BOOST_TEST(events("work.delivered").size() == 4U);
  BOOST_TEST(git({"show", "trunk:copy.py"}) == "WHO = 3");
  expect_nothing_left();
}

void Mission::expect_nothing_left() const {
  const std::string worktrees = git({"worktree", "list"});
  BOOST_TEST(lines_of(worktrees).size() == 1U, "worktrees: " << worktrees);
  BOOST_TEST(fs::is_empty(folder() / "worktrees"));
  BOOST_TEST(git({"branch", "--format=%(refname:short)"}) == "trunk");
  BOOST_TEST(git({"status", "--porcelain"}) == "");
  BOOST_TEST(json({"server", "status"})["live_runs"] == 0);
}

std::string Mission::kill_once() const {
  return fmt::format("if mkdir '{}/killed' 2>/dev/null; then kill -9 {}; sleep 0.3; fi",
                     stage().native(), daemon_pid());
}

void Mission::hook(const std::string& name, const std::string& code) const {
  const fs::path path = root() / ".git/hooks" / name;
  write_file(path, "#!/bin/sh\n" + code + "\n");
  fs::permissions(path, fs::perms::owner_all);
}

std::string Mission::tally(const std::string& name) const {
  return fmt::format("echo >>'{}/tally-{}'", stage().native(), name);
}

std::size_t Mission::tallied(const std::string& name) const {
  return read_file(stage() / ("tally-" + name)).value_or("").size();
}

std::size_t Mission::commands_logged(const std::string& purpose) const {
  std::size_t count = 0;
  for (const Json& event : events("command.ran")) {
    if (event["data"]["run"]["purpose"] == purpose) ++count;
  }
  return count;
}

Words Mission::endings(const std::string& role) const {
  Words found;
  for (const Json& event : events("run.ended")) {
    if (event["data"]["role"] == role) found.push_back(event["data"]["ending"]);
  }
  return found;
}

}  // namespace grid::test
