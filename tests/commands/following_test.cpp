// log, watch, wait and status.

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

std::vector<Json> parse_lines(const std::string& text) {
  std::vector<Json> documents;
  for (const std::string_view line : lines_of(text)) documents.push_back(Json::parse(line));
  return documents;
}

/// Shell code that starts gridctl with Ctrl+C in working order, as $pid, printing to $T/out.
std::string in_background(const std::string& command) {
  return "env --default-signal=INT gridctl " + command + " >\"$T/out\" 2>&1 & pid=$!\n";
}

std::string until(const std::string& condition) {
  return "until " + condition + "; do sleep 0.02; done\n";
}

const std::string interrupt = "kill -INT $pid; wait $pid\n";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(following, Terminal)

BOOST_AUTO_TEST_CASE(the_log_is_one_event_a_line_in_order) {
  start();
  ctl({"card", "move", file_card("Old idea"), "closed", "-m", "NOT_NEEDED"});
  run();

  std::uint64_t seq = 0;
  std::string time;
  for (const Json& event : events()) {
    BOOST_TEST(event.at("seq").get<std::uint64_t>() == ++seq);
    BOOST_TEST(field(event, "time") >= time);
    time = field(event, "time");
    BOOST_TEST((event.contains("card") && event.at("data").is_object()));
  }
  BOOST_TEST(time.size() == std::string("2026-12-25T14:30:00.120Z").size());
  BOOST_TEST(last_seq() == std::to_string(seq));

  const Json move = events("card.moved").at(0);
  BOOST_TEST(field(move, "data/from") == "inbox");
  BOOST_TEST(has(field(move, "data/reason"), "NOT_NEEDED"));
  BOOST_TEST(field(move, "actor/kind") == "person");
  BOOST_TEST(field(move, "actor/name") == "Ada Tester");
  BOOST_TEST(field(move, "actor/door") == "cli");
  BOOST_TEST(has(ctl({"log", "1"}), "NOT_NEEDED"));
}

BOOST_AUTO_TEST_CASE(the_log_filters_by_card_type_and_time) {
  start();
  run();
  const std::string before = last_seq();
  file_card("Add a cart");
  const auto count = [&](Words filters) {
    filters.insert(filters.begin(), {"log", "--json"});
    return parse_lines(ctl(filters)).size();
  };

  BOOST_TEST(count({"2"}) == 1U);
  BOOST_TEST(count({"--type", "card.filed"}) == 2U);
  BOOST_TEST(count({"1", "--type", "card.filed"}) == 1U);
  BOOST_TEST(count({"1", "--type", "run.started"}) == 3U);
  BOOST_TEST(count({"2", "--type", "run"}) == 0U);
  BOOST_TEST(count({"--since", before}) == 1U);
  BOOST_TEST(count({"--since", field(events("card.filed").at(1), "time")}) == 1U);
  BOOST_TEST(count({"--since", "2h ago"}) == events().size());
  BOOST_TEST(count({"--since", "2200-01-01"}) == 0U);
}

BOOST_AUTO_TEST_CASE(every_command_that_ran_is_logged_with_its_output) {
  start();
  set("test_command", "echo ALL_GREEN; echo A_WARNING >&2");
  run();
  const Json tested = events("command.ran").back();

  BOOST_TEST(field(tested, "data/run/tree") == git({"rev-parse", "trunk^{tree}"}));
  BOOST_TEST(field(tested, "data/run/status") == "0");
  BOOST_TEST(ctl({"log", "--output", field(tested, "seq")}) == "ALL_GREEN\nA_WARNING\n");
  BOOST_TEST(has(json({"log", "--output", field(tested, "seq")}).dump(), "ALL_GREEN"));
  BOOST_TEST(has(ctl({"log", "--output", field(events("run.ended").at(0), "seq")}), "## Plan"));
  turned_down({"log", "--output", field(events("card.moved").at(0), "seq")});
}

BOOST_AUTO_TEST_CASE(a_followed_log_misses_and_repeats_nothing) {
  start();
  shell(in_background("log --follow --json") + until("[ -s \"$T/out\" ]") +
        "gridctl run 'implement search'; gridctl card new LAST\n" +
        until("grep -q LAST \"$T/out\"") + interrupt);
  BOOST_TEST(left("out") == trim(ctl({"log", "--json"})));
}

BOOST_AUTO_TEST_CASE(watch_shows_a_live_agent_and_leaves_it_running) {
  start();
  script("planner", {"echo READING_THE_CART >&2; hold; plan"});
  const std::string id = launch();
  shell(in_background("watch") + "gridctl watch 1 >\"$T/one\" & other=$!\n" +
        until("grep -q READING_THE_CART \"$T/one\"") + "kill $other\n" + interrupt);
  BOOST_TEST(field(card(id), "running") == "true");

  release();
  BOOST_TEST(field(parse_lines(ctl({"watch", id, "--json"})).at(0), "type") == "card.filed");
  BOOST_TEST(field(card(id), "resolution") == "done");
}

BOOST_AUTO_TEST_CASE(interrupting_a_foreground_run_stops_it) {
  start();
  script("planner", {"hold; plan"});
  const Finished finished =
      shell(in_background("run 'implement search'") + until("[ -e \"$T/holding\" ]") + interrupt);

  BOOST_TEST(finished.status != 0);
  BOOST_TEST(has(left("out"), "gridctl retry 1"));
  BOOST_TEST(field(wait_at("1", "stopped"), "running") == "false");
}

BOOST_AUTO_TEST_CASE(a_timeout_ends_the_waiting_and_not_the_work) {
  start();
  script("planner", {"hold; plan"});
  ctl({"run", "implement search", "--timeout", "0.2"}, timed_out);
  await_hold();
  BOOST_TEST(has(field(json({"wait", "1", "--timeout=0"}, timed_out), "error/hint"), "gridctl"));
  BOOST_TEST(field(card("1"), "running") == "true");

  release();
  wait_done("1");
  ctl({"wait", "1", "--timeout=0"});
}

BOOST_AUTO_TEST_CASE(wait_outlasts_the_daemon) {
  start();
  script("planner", {"hold; plan"});
  launch();
  await_hold();
  const Finished finished = shell(in_background("wait 1") + "gridctl status; kill -9 " +
                                  std::to_string(daemon_pid()) + "; touch \"$T/go\"; wait $pid");
  BOOST_TEST(finished.status == 0, left("out"));
}

BOOST_AUTO_TEST_CASE(status_shows_what_waits_and_what_runs) {
  start();
  wait_at(begin_card({}, "Add a cart"), "plan");
  script("planner", {"hold; plan"});
  begin_card({}, "Add a list");
  await_hold();

  const std::string board = ctl({"status"});
  for (const char* part : {"Add a cart", "Add a list", "gridctl approve 1"}) {
    BOOST_TEST(has(board, part));
  }
  BOOST_TEST(!has(board, "\x1b"));
}

BOOST_AUTO_TEST_CASE(run_registers_a_project_and_says_what_it_is_about_to_do) {
  configure();
  commit({{"Makefile", "test:\n\ttrue\n"}});
  write("README.md", "Changed, and not committed.\n");
  const std::string said = everything_from({"run", "implement", "search"});

  for (const char* part : {"trunk", "merge", "script", "any command", "uncommitted"}) {
    BOOST_TEST(has(said, part));
  }
  BOOST_TEST(!has(said, "\x1b"));
  BOOST_TEST(field(card("1"), "title") == "implement search");
  BOOST_TEST(git({"status", "--porcelain"}) == "M README.md");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
