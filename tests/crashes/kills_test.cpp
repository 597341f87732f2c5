// The daemon is killed at each event of a mission, and in the middle of each kind of effect.

#include <fmt/core.h>

#include <algorithm>

#include "tests/crashes/mission.hpp"

namespace grid::test {
namespace {

/// Sorted, since a running agent's commands race with the daemon's observations of it.
std::string types_of(const std::vector<Json>& events) {
  Words types;
  for (const Json& event : events) types.push_back(event["type"]);
  std::sort(types.begin(), types.end());
  return join(types, " ");
}

struct Undisturbed {
  Seq before = 0;       // The last event before the mission.
  Seq last_intent = 0;  // Only one append follows the one that holds it.
  Seq last = 0;
  std::string types;
};

Undisturbed run_undisturbed() {
  Mission mission;
  mission.prepare();
  const Seq before = mission.events().size();
  mission.run();
  mission.expect_done_once();
  const std::vector<Json> all = mission.events();
  return {before, mission.events("step.started").back()["seq"], all.size(), types_of(all)};
}

void arm(Mission& mission) {
  fs::create_symlink(GRID_KILLER, mission.stage() / "killer.so");  // LD_PRELOAD takes no spaces.
  mission.environment["LD_PRELOAD"] = mission.stage() / "killer.so";
  mission.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0";
  mission.environment["KILL_ORDER"] = mission.stage() / "order";
}

/// Runs a mission with a kill order (see killer.cpp). Returns the last event of the append that
/// holds `seq`: an append is atomic, so that one kill stands for all of its events.
Seq run_with_kill(const std::string& moment, Seq seq, const Undisturbed& undisturbed) {
  BOOST_TEST_INFO_SCOPE("killed at the " << moment << " of event " << seq);
  Mission mission;
  arm(mission);
  mission.prepare();
  const int victim = mission.daemon_pid();
  write_file(mission.stage() / "order", fmt::format("{} {}", moment, seq));

  BOOST_TEST(mission.run()["resolution"] == "done");

  BOOST_TEST_REQUIRE(is_there(mission.stage() / "order.done"), "the kill did not happen");
  BOOST_TEST(mission.daemon_pid() != victim);
  BOOST_TEST(types_of(mission.events()) == undisturbed.types);
  mission.expect_done_once();
  const Seq durable = parse_count(content_of(mission.stage() / "order.done")).value_or(0);
  BOOST_TEST_REQUIRE(durable >= seq);
  return durable;
}

/// Each kill aims at the first event that none has covered yet. Returns the last that was covered.
Seq sweep(const std::string& moment, Seq first, Seq last, const Undisturbed& undisturbed) {
  Seq covered = first - 1;
  while (covered < last) covered = run_with_kill(moment, covered + 1, undisturbed);
  return covered;
}

void run_with_kill_in_hook(const std::string& hook, const std::string& condition = "true") {
  BOOST_TEST_INFO_SCOPE("killed in " << hook << " when " << condition);
  Mission mission;
  mission.prepare();
  mission.hook(hook, fmt::format("if {}; then {}; fi", condition, mission.kill_once()));

  BOOST_TEST(mission.run()["resolution"] == "done");

  BOOST_TEST(mission.has_killed());
  mission.expect_done_once();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(every_event)

BOOST_AUTO_TEST_CASE(a_kill_before_the_effect_begins_changes_nothing) {
  const Undisturbed mission = run_undisturbed();
  BOOST_TEST(sweep("intent", mission.before + 1, mission.last, mission) == mission.last);
}

BOOST_AUTO_TEST_CASE(a_kill_that_loses_the_outcome_changes_nothing) {
  const Undisturbed mission = run_undisturbed();
  BOOST_TEST(sweep("outcome", mission.before, mission.last_intent, mission) >= mission.last_intent);
}

// The two kinds of kill take turns, since each costs a whole mission.
BOOST_AUTO_TEST_CASE(nor_does_one_among_waves_a_question_and_a_conflict) {
  Mission calm;
  calm.prepare_pipeline();
  Seq covered = calm.events().size();
  calm.see_pipeline_through();
  const Seq last_intent = calm.events("step.started").back()["seq"];

  for (int turn = 0; covered < last_intent; ++turn) {
    const std::string order =
        fmt::format("{} {}", turn % 2 == 0 ? "intent" : "outcome", covered + 1);
    BOOST_TEST_INFO_SCOPE("killed at the " << order);
    Mission mission;
    arm(mission);
    mission.prepare_pipeline();
    write_file(mission.stage() / "order", order);

    mission.see_pipeline_through();

    const Seq durable =
        parse_count(read_file(mission.stage() / "order.done").value_or("")).value_or(0);
    BOOST_TEST_REQUIRE(durable > covered, "the kill did not happen");
    covered = durable;
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(inside_effects, Mission)

BOOST_AUTO_TEST_CASE(a_worktree_that_is_half_made_is_adopted) {
  run_with_kill_in_hook("reference-transaction", "[ $1 = prepared ] && grep -q refs/heads/grid/");
  run_with_kill_in_hook("post-checkout");
}

BOOST_AUTO_TEST_CASE(a_commit_is_made_once) {
  run_with_kill_in_hook("pre-commit");                    // The tick's.
  run_with_kill_in_hook("post-commit", "[ -e broken ]");  // That of what the run left.
}

BOOST_AUTO_TEST_CASE(a_merge_is_made_and_landed_once) {
  const std::string is_merged = "git cat-file -e trunk:card1.py";
  const std::string lands_merge =
      "[ $1 = prepared ] && new=$(grep ' refs/heads/trunk$' | cut -d' ' -f2) && "
      "git cat-file -e \"$new:card1.py\" && [ -n \"$new\" ]";
  run_with_kill_in_hook("post-checkout", "pwd | grep -q -- -merge$");  // The scratch worktree.
  run_with_kill_in_hook("commit-msg", "[ ! -e broken ]");
  run_with_kill_in_hook("reference-transaction", lands_merge);
  run_with_kill_in_hook("post-merge", is_merged);
}

BOOST_AUTO_TEST_CASE(a_set_up_is_adopted) {
  prepare();
  ctl({"config", "set", "setup_command", tally("setup") + "; " + kill_once() + "; touch tool"});

  run();

  BOOST_TEST(has_killed());
  // The card's worktree, whose adopted job nobody watched; the bare base, which warms the later
  // trees; and the second run of the check that fails.
  BOOST_TEST(tallied("setup") == 3U);
  BOOST_TEST(commands_logged("setup") == 3U);
  expect_done_once();
}

BOOST_AUTO_TEST_CASE(tests_are_adopted) {
  const char* const places[] = {
      "[ -e broken ]",                                                      // On the card's branch.
      "[ ! -e card1.py ]",                                                  // On the bare base.
      "[ -e card1.py -a ! -e broken ] && ! grep -q card1 tests/*_test.sh",  // The old tests.
      "[ ! -e card1.py ] && grep -q card1 tests/*_test.sh",                 // Without the source.
      "[ -e card1.py ] && ! grep -q 'return 1$' card1.py",                  // On a mutant.
      "[ -e NEWS -a -e card1.py ]"};                                        // As merged.
  for (const char* where : places) {
    BOOST_TEST_INFO_SCOPE("killed in the tests when " << where);
    Mission mission;
    mission.prepare();
    mission.ctl({"config", "set", "test_command",
                 fmt::format("if {}; then {}; fi; sh tests/run.sh", where, mission.kill_once())});

    mission.run();

    BOOST_TEST(mission.has_killed());
    mission.expect_done_once();
  }
}

BOOST_AUTO_TEST_CASE(a_foreground_run_rides_out_a_kill_and_shows_each_event_once) {
  start();
  script("executor", {kill_once() + "; work && review"});

  const std::string feed = ctl({"run", "implement search", "--timeout", "90"});

  BOOST_TEST(has_killed());
  for (const char* line : {"Planner finished", "Executor started", "Executor finished"}) {
    BOOST_TEST(has(feed, line));
    BOOST_TEST(feed.find(line) == feed.rfind(line), line << " is repeated in: " << feed);
  }
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(contains(landed(), "card1.py"));
}

BOOST_AUTO_TEST_CASE(eight_cards_survive_a_kill_while_their_worktrees_are_made) {
  constexpr std::size_t count = 8;
  start({{"max_agents", 0}});
  for (std::size_t number = 1; number <= count; ++number) {
    file_card(fmt::format("Part {}", number),
              {"--stage", "prepare", "--skip-plan-approval", "--skip-human-review"});
  }
  hook("post-checkout",
       fmt::format("if [ $(git worktree list | wc -l) -gt 3 ]; then {}; fi", kill_once()));

  ctl({"config", "set", "max_agents", std::to_string(count)});
  for (std::size_t number = 1; number <= count; ++number) wait_done(std::to_string(number));

  BOOST_TEST(has_killed());
  BOOST_TEST(events("worktree.ready").size() == count);
  BOOST_TEST(events("work.delivered").size() == count);
  BOOST_TEST(calls("executor").size() == count);
  for (std::size_t number = 1; number <= count; ++number) {
    BOOST_TEST(contains(landed(), fmt::format("card{}.py", number)));
  }
  expect_nothing_left();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
