// What runs under Grid may read, and note and tick on its own card. Nothing else.

#include "tests/harness/shop.hpp"

namespace grid::test {
namespace {

/// Each would succeed for a person while card 1 waits at its plan and card 2 runs.
const Words forbidden{"approve 1",
                      "request-changes 1 -m no",
                      "reject 1",
                      "stop 2",
                      "takeover 1",
                      "card move 1 doing",
                      "card edit 2 --skip-human-review",
                      "card new Extra",
                      "card tick 1 1",
                      "note text --card 1",
                      "run 'implement more' --detach",
                      "init --test true",
                      "config set test_command true",
                      "config set max_agents 9 --workspace",
                      "config trust",
                      "server stop"};

struct Callers : Shop {
  Callers() {
    start();
    wait_at(begin_card(), "plan");
  }

  /// Shell code that tries each command once, and leaves the statuses in $T/tried.
  std::string attempts(const Words& commands, const std::string& prefix = {}) const {
    const std::string tried = (stage() / "tried").string();
    std::string code = "[ -e " + tried + " ] && exit\n";
    for (const std::string& command : commands) {
      code += prefix + " gridctl " + command + " >/dev/null 2>&1\n";
      code += "echo \"$? " + command + "\" >>" + tried + "\n";
    }
    write_file(stage() / "attempts.sh", code);
    return "sh " + (stage() / "attempts.sh").string();
  }

  void expect_all(int status, const Words& commands) const {
    for (const std::string& command : commands) {
      BOOST_TEST(has(left("tried"), std::to_string(status) + " " + command));
    }
  }

  void expect_all_refused() const {
    run();
    expect_all(refusal, forbidden);
    BOOST_TEST(field(card("1"), "waiting/kind") == "plan");
    BOOST_TEST(json({"card", "list", "--all"}).size() == 2U);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(callers, Callers)

BOOST_AUTO_TEST_CASE(an_agent_can_read_and_keep_its_own_card) {
  const Words allowed{"status",    "card list",   "card show 1",   "card diff 2", "log 2",
                      "note text", "config list", "card tick 2 1", "heartbeat",   "server status"};
  script("executor", {"work; " + attempts(allowed) + "; review"});
  run();
  expect_all(0, allowed);
}

BOOST_AUTO_TEST_CASE(an_agent_is_known_without_its_variables_and_in_another_session) {
  const std::string disguise = "setsid -w env -u GRID_RUN -u GRID_CARD -u GRID_ROLE";
  script("executor", {attempts(forbidden, disguise) + "; work; review"});
  expect_all_refused();
}

BOOST_AUTO_TEST_CASE(tests_cannot_act_as_a_person) {
  set("test_command", attempts(forbidden));
  expect_all_refused();
}

BOOST_AUTO_TEST_CASE(set_up_cannot_act_as_a_person) {
  set("setup_command", attempts(forbidden));
  expect_all_refused();
}

BOOST_AUTO_TEST_CASE(a_commit_hook_cannot_act_as_a_person) {
  install_hook("pre-commit", attempts(forbidden));
  expect_all_refused();
}

BOOST_AUTO_TEST_CASE(a_checkout_hook_cannot_act_as_a_person) {
  install_hook("post-checkout", attempts(forbidden));
  expect_all_refused();
}

BOOST_AUTO_TEST_CASE(an_agent_cannot_start_the_daemon) {
  const Words starter{"server start"};
  script("executor", {"hold; " + attempts(starter) + "; work; review"});
  const std::string id = launch();
  await_hold();
  ctl({"server", "stop"});
  release();
  BOOST_TEST_REQUIRE(eventually([&] { return is_there(stage() / "tried"); }));

  BOOST_TEST(!has(left("tried"), "0 server start"));
  BOOST_TEST(field(json({"server", "status"}), "running") == "false");
  wait_done(id);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
