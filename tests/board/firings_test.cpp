// Cadences and triggers, through the real programs.

#include <set>

#include "events/home.hpp"
#include "tests/board/board.hpp"

namespace grid::test {
namespace {

/// A workspace whose daemon dies with a cadence armed. Its slot passes while the other tests run.
struct Outage {
  Outage() {
    Board& down = board.emplace();
    down.start(no_agents);
    down.file_card("Sweep", {"--type=agent", "--cadence-cron=* * * * *", "--on-overlap=parallel"});
    down.await_events("schedule.armed");
    down.kill_daemon();
    slot_has_passed = std::chrono::floor<std::chrono::minutes>(now()) + std::chrono::seconds(61);
  }
  Outage(const Outage&) = delete;
  Outage& operator=(const Outage&) = delete;
  ~Outage() { board.reset(); }

  static inline std::optional<Board> board;
  static inline Time slot_has_passed;
};

}  // namespace

// The suite of board_test.cpp, so that the outage begins before its tests too.
BOOST_AUTO_TEST_SUITE(board, *boost::unit_test::fixture<Outage>())

BOOST_FIXTURE_TEST_CASE(a_firing_that_overlaps_is_skipped_queued_or_run_beside, Board) {
  start(no_agents);
  const std::string id = file_card("Sweep", {"--type=agent", "--trigger-notif=stall"});
  BOOST_TEST(has(refusal_of({"card", "start", id}), "trigger"));
  BOOST_TEST(field(json({"card", "fire", id}), "run_of") == id);
  BOOST_TEST(has(ctl({"card", "fire", id}), "its run card 2 is still open"));

  ctl({"card", "edit", id, "--on-overlap=queue"});
  BOOST_TEST(field(json({"card", "fire", id}), "fires/queued") == "1");
  ctl({"reject", "2"});
  BOOST_TEST(listed("id", {"--stage=doing"}) == "3");
  ctl({"card", "edit", id, "--on-overlap=parallel"});
  ctl({"card", "fire", id});
  BOOST_TEST(listed("id", {"--stage=doing"}) == "3 4");
  BOOST_TEST(fact(id, "fires/run_count") == "3");

  BOOST_TEST(field(json({"card", "edit", id, "--trigger=none", "--on-overlap=skip"}), "fires") ==
             "null");
  ctl({"card", "start", id});
}

BOOST_FIXTURE_TEST_CASE(a_skipped_firing_is_a_warning_only_where_the_output_does_not_say_it,
                        Board) {
  start(no_agents);
  const std::string id = file_card("Sweep", {"--type=agent", "--trigger-notif=stall"});
  ctl({"card", "fire", id});
  configure({{"max_agents", "many"}});

  const Finished plain = try_ctl({"card", "fire", id});
  BOOST_TEST(has(plain.out, "filed no run card"));
  BOOST_TEST(!has(plain.err, "this firing"));
  BOOST_TEST(has(plain.err, "max_agents"));
  BOOST_TEST(has(try_ctl({"card", "fire", id, "--json"}).err, "this firing"));
  configure(no_agents);
}

BOOST_FIXTURE_TEST_CASE(a_trigger_fires_on_its_own_project_and_not_on_its_own_runs, Board) {
  start();
  script("executor", {"review 'no_change: all is well'"});
  const std::string id = file_card("Triage", {"--type=agent", "--trigger=created",
                                              "--on-overlap=parallel", "--body=LOOK_AT_NEW_CARDS"});
  add_project("blog");
  file_card("Add a cart");
  BOOST_TEST(field(wait_done("4"), "run_of") == id);
  BOOST_TEST(has(prompt("executor"), "LOOK_AT_NEW_CARDS"));
  BOOST_TEST(fact(id, "fires/run_count") == "1");

  ctl({"card", "edit", id, "--trigger=stage", "--trigger-stage=closed"});
  ctl({"reject", "3"});
  wait_done("5");
  BOOST_TEST(fact(id, "fires/run_count") == "2");
}

BOOST_FIXTURE_TEST_CASE(the_next_firing_follows_the_machine_to_another_zone, Board) {
  start(no_agents);
  const std::string id = file_card("Sweep", {"--type=agent", "--cadence-cron=0 9 29 2 *"});
  await_events("schedule.armed");
  BOOST_TEST(has(field(card(id), "fires/next_at"), "-02-29T09:00"));

  ctl({"server", "stop"});
  environment["TZ"] = "Asia/Tokyo";
  await_events("schedule.armed", 2);

  BOOST_TEST(has(field(card(id), "fires/next_at"), "-02-29T00:00"));
  BOOST_TEST(events("card.fired").empty());
}

BOOST_FIXTURE_TEST_CASE(cron_next_follows_daylight_saving_and_needs_no_daemon, Board) {
  const auto slots = [&](const std::string& expression, const std::string& from) {
    return json(
               {"cron", "next", expression, "--zone=America/New_York", "--count=2", "--from", from})
        .dump();
  };
  BOOST_TEST(slots("30 2 * * *", "2027-03-13 12:00") ==
             R"(["2027-03-14T03:00:00-04:00","2027-03-15T02:30:00-04:00"])");
  BOOST_TEST(slots("30 1 * * *", "2027-11-07 01:00") ==
             R"(["2027-11-07T01:30:00-04:00","2027-11-08T01:30:00-05:00"])");
  BOOST_TEST(slots("0 9 * * *", "2027-01-01 09:30") ==
             R"(["2027-01-02T09:00:00-05:00","2027-01-03T09:00:00-05:00"])");
  ctl({"cron", "next", "0 0 30 2 *"}, bad_usage);
  ctl({"cron", "next", "* * * * *", "--zone=Mars/Olympus"}, bad_usage);
  BOOST_TEST(field(json({"server", "status"}), "running") == "false");
}

BOOST_AUTO_TEST_CASE(a_missed_slot_fires_once_however_often_the_daemon_restarts) {
  const Board& down = *Outage::board;
  std::this_thread::sleep_until(Outage::slot_has_passed);
  const std::string restarted = format_time(now());
  for (int restart = 0; restart < 3; ++restart) {
    down.await_events("card.fired");
    down.kill_daemon();
  }
  std::set<std::string> slots;
  std::size_t caught_up = 0;
  for (const Json& fired : down.events("card.fired")) {
    const std::string slot = field(fired, "data/firing/slot");
    BOOST_TEST(slots.insert(slot).second);
    if (slot < restarted && field(fired, "time") >= restarted) ++caught_up;
  }
  BOOST_TEST(caught_up == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
