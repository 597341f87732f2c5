// Pipelines on real repositories, and what a debugger leaves on record.

#include "tests/harness/workspace.hpp"

namespace grid::test {
namespace {

const Words pipeline{"--route=pipeline", "--skip-scout"};

std::string plan_of(const std::string& subcards) {
  return "plan 'subcards: [" + subcards + "]'";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(pipelines, Workspace)

BOOST_AUTO_TEST_CASE(a_conflict_between_subcards_is_redone_on_top_with_no_person) {
  start();
  script("planner", {plan_of("{key: a, title: left}, {key: b, title: right}")});
  const std::string meet =
      "touch $T/$GRID_TITLE; until [ -e $T/left -a -e $T/right ]; do sleep 0.05; done; ";
  script("executor", {meet + "echo \"WHO = '$GRID_TITLE'\" >same.py; review",
                      "echo \"WHO = 'both'\" >same.py; review"});

  run(0, pipeline);

  const std::vector<Json> conflicts = events("conflict.found");
  BOOST_TEST_REQUIRE(conflicts.size() == 1U);
  BOOST_TEST(conflicts[0]["data"]["files"] == Json{"same.py"});
  BOOST_TEST(conflicts[0]["data"]["cards"] == Json{conflicts[0]["card"] == 2 ? 3 : 2});
  BOOST_TEST(git({"show", "trunk:same.py"}) == "WHO = 'both'");
  BOOST_TEST(calls("integrator").size() == 1U);
  const std::string replay = ctl({"replay", "1"});
  BOOST_TEST(has(replay, "left"));
  BOOST_TEST(has(replay, "right"));
}

BOOST_AUTO_TEST_CASE(a_cycle_or_an_unknown_blocker_goes_back_to_the_planner) {
  start();
  script("planner",
         {plan_of("{key: a, title: a, blocked_by: [b]}, {key: b, title: b, blocked_by: [a]}"),
          plan_of("{key: a, title: a, blocked_by: [nobody]}")});

  const Json card = run(4, pipeline);

  BOOST_TEST(card["subcards"].empty());
  BOOST_TEST(has(card["waiting"]["message"].get<std::string>(), "nobody"));
  BOOST_TEST(calls("planner").size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_subcard_that_cannot_be_repaired_is_planned_anew) {
  start();
  script("planner", {plan_of("{key: a, title: hopeless}, {key: b, title: later, blocked_by: [a]}"),
                     "block 'subcards: [{key: c, title: another way}]'"});
  script("executor", {"work; [ $GRID_CARD != 2 ] || touch broken; review"});

  run(0, pipeline);

  BOOST_TEST(has(calls("planner").at(1).prompt, "hopeless"));
  BOOST_TEST(card("2")["resolution"] == "dropped");
  BOOST_TEST(join(landed(), " ") == "README.md card3.py card4.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE(what_nobody_has_wired_is_a_gap_of_the_masterplan) {
  start();
  script("planner", {plan_of("{key: a, title: a, must_haves: {artifacts: [{path: card2.py}]}}, "
                             "{key: b, title: b, blocked_by: [a]}")});
  script("integrator", {"review", "echo 'import card2; print(card2.value())' >main.py; review"});

  run(0, pipeline);

  BOOST_TEST(calls("executor").size() == 2U);
  BOOST_TEST(has(calls("integrator").at(1).prompt, "card2.py"));
}

BOOST_AUTO_TEST_CASE(without_auto_verify_nothing_is_tested_and_a_person_decides) {
  start();
  environment["GRID_AUTO_VERIFY"] = "false";

  BOOST_TEST(has(run(4)["waiting"]["message"].get<std::string>(), "auto_verify"));
  ctl({"approve", "1"});
  wait_done("1");

  BOOST_TEST(events("command.ran").empty());
  BOOST_TEST(calls("verifier").empty());
}

BOOST_AUTO_TEST_CASE(a_debugger_is_told_what_is_ruled_out_and_may_not_repeat_it) {
  start();
  const auto tests = [](const std::string& claim, const std::string& result) {
    return "touch probe; block 'hypothesis: {claim: " + claim +
           ", test: a run, evidence: its output, result: " + result + "}'";
  };
  script("debugger",
         {tests("the cache is stale", "ruled-out"), tests("The cache is stale", "ruled-out"),
          tests("the clock is off", "confirmed")});

  const Json card = json({"debug", "totals are wrong"}, 4);

  BOOST_TEST(card["type"] == "bug");
  BOOST_TEST(card["waiting"]["kind"] == "plan");
  BOOST_TEST(events("hypothesis.tested").size() == 2U);
  BOOST_TEST(has(calls("debugger").at(1).prompt, "the cache is stale"));
  BOOST_TEST(has(calls("planner").at(0).prompt, "the clock is off"));
  BOOST_TEST(!is_there(fs::path(card["worktree"].get<std::string>()) / "probe"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
