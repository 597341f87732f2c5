// What a new daemon makes of all that the last one left behind.

#include <fmt/core.h>

#include <csignal>
#include <future>

#include "tests/crashes/mission.hpp"

namespace grid::test {
namespace {

/// For an agent or a command. Its parent is its supervisor.
std::string tell_pids(const Workspace& workspace) {
  return fmt::format("echo $$ >'{0}/program'; echo $PPID >'{0}/supervisor'",
                     workspace.stage().native());
}

int pid_of(const Workspace& workspace, const char* name) {
  return std::stoi(content_of(workspace.stage() / name));
}

/// All are frozen first, so that none sees another die.
void cut_the_power(const Workspace& workspace) {
  const std::array pids{workspace.daemon_pid(), pid_of(workspace, "program"),
                        pid_of(workspace, "supervisor")};
  for (const int pid : pids) BOOST_TEST_REQUIRE(::kill(pid, SIGSTOP) == 0);
  for (const int pid : pids) BOOST_TEST_REQUIRE(::kill(pid, SIGKILL) == 0);
  for (const int pid : pids) BOOST_TEST_REQUIRE(eventually([&] { return !is_alive(pid); }));
}

fs::path write_ahead_log(const Workspace& workspace) {
  fs::path newest;
  for (const auto& entry : fs::directory_iterator(workspace.folder() / "log/db")) {
    if (entry.path().extension() == ".log") newest = std::max(newest, entry.path());
  }
  return newest;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(restarts, Mission)

BOOST_AUTO_TEST_CASE(every_acknowledged_card_is_there_once) {
  constexpr int writers = 6;
  constexpr int cards_each = 8;
  start();
  std::vector<Program> programs;
  for (int writer = 0; writer < writers; ++writer) {
    const std::string loop = "for n in $(seq $2); do gridctl card new \"Card $1 $n\" --json; done";
    programs.push_back(
        {{"sh", "-ec", loop, "sh", std::to_string(writer), std::to_string(cards_each)},
         root(),
         environment});
  }
  std::vector<std::future<Result<Finished>>> writing;
  for (const Program& program : programs) {
    writing.push_back(std::async(std::launch::async, run_to_end, program));
  }
  BOOST_TEST_REQUIRE(eventually([&] { return events("card.filed").size() >= writers; }));
  kill_daemon();

  std::map<int, std::string> acknowledged;
  for (auto& writer : writing) {
    const Finished finished = must(writer.get());
    BOOST_TEST_REQUIRE(finished.ok(), finished.out << finished.err);
    for (const std::string_view line : lines_of(finished.out)) {
      const Json filed = Json::parse(line);
      acknowledged[filed["id"]] = filed["title"];
    }
  }
  ctl({"server", "start"});
  kill_daemon();

  const Json cards = json({"card", "list"});
  BOOST_TEST(std::ssize(acknowledged) == writers * cards_each);
  BOOST_TEST(cards.size() == acknowledged.size());
  for (const Json& listed : cards) {
    BOOST_TEST(listed["title"] == acknowledged[listed["id"]]);
    BOOST_TEST(eventually([&] { return is_there(listed["path"].get<std::string>()); }));
  }
}

BOOST_AUTO_TEST_CASE(an_agent_that_ends_while_no_daemon_runs_is_heard) {
  start();
  script("executor", {tell_pids(*this) + "; hold; work && review"});
  const std::string id = launch();
  await_hold();

  kill_daemon();
  BOOST_TEST(card(id)["running"] == true);
  kill_daemon();
  release();
  BOOST_TEST_REQUIRE(eventually([&] { return !is_alive(pid_of(*this, "supervisor")); }));

  wait_done(id);
  BOOST_TEST(join(endings("executor"), " ") == "reported");
  BOOST_TEST(calls("executor").at(0).starts == 1U);
  expect_nothing_left();
}

BOOST_AUTO_TEST_CASE(a_stop_survives_a_kill) {
  start({{"max_agents", 1}});
  // It is slow to stop, so the kill falls while it is still there.
  script("executor", {tell_pids(*this) + "; trap '' INT; work; hold", "review"});
  const std::string id = launch();
  await_hold();
  const Program stop{{"gridctl", "stop", id}, root(), environment};
  auto stopping = std::async(std::launch::async, run_to_end, stop);
  BOOST_TEST_REQUIRE(eventually([&] { return !events("stop.requested").empty(); }));

  kill_daemon();

  BOOST_TEST(must(stopping.get()).ok());
  wait_at(id, "stopped");
  BOOST_TEST(!is_alive(pid_of(*this, "program")));
  kill_daemon();
  const Json stopped = wait_at(id, "stopped");
  BOOST_TEST(stopped["running"] == false);
  BOOST_TEST(join(endings("executor"), " ") == "stopped");
  BOOST_TEST(contains(landed(stopped["branch"]), "card1.py"));

  ctl({"retry", id});
  wait_done(id);
  expect_nothing_left();
}

BOOST_AUTO_TEST_CASE(no_restart_renews_the_repairs) {
  start();
  script("executor", {"echo one >&2; exit 1", "echo other >&2; exit 1", "hold; exit 1"});
  const std::string id = launch();
  await_hold();

  kill_daemon();
  release();

  wait_at(id, "failure");
  kill_daemon();
  wait_at(id, "failure");
  BOOST_TEST(calls("executor").size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_run_that_died_with_the_machine_goes_on_in_its_conversation) {
  start({{"max_agents", 1}});
  script("executor", {tell_pids(*this) + "; work; hold", "test -e card1.py && review"});
  const std::string id = launch();
  await_hold();

  cut_the_power(*this);

  wait_done(id);
  BOOST_TEST(join(endings("executor"), " ") == "lost reported");
  const std::vector<Call> runs = calls("executor");
  BOOST_TEST_REQUIRE(runs.size() == 2U);
  BOOST_TEST(runs[0].starts == 1U);
  BOOST_TEST(runs[1].folder == runs[0].folder);
  BOOST_TEST(runs[1].environment.at("GRID_CONVERSATION") ==
             runs[0].environment.at("GRID_CONVERSATION"));
  BOOST_TEST(contains(landed(), "card1.py"));
  expect_nothing_left();
}

BOOST_AUTO_TEST_CASE(tests_that_died_with_the_machine_count_for_nothing) {
  start();
  ctl({"config", "set", "test_command",
       fmt::format("[ -e card1.py ] || exit 0; cd '{}'; [ -e holding ] && exit; {}; touch holding; "
                   "exec sleep 60",
                   stage().native(), tell_pids(*this))});
  const std::string id = launch();
  await_hold();

  cut_the_power(*this);

  BOOST_TEST(wait_done(id)["verification"]["status"] == "CLEAR");
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(events("work.checked").at(0)["data"]["verification"]["tests"] == "passed");
  expect_nothing_left();
}

BOOST_AUTO_TEST_CASE(a_worktree_deleted_under_a_run_is_made_again_with_its_commits) {
  start({{"max_agents", 1}});
  script("executor", {"echo 'KEPT = 1' >kept.py; gridctl card tick 1 1 >&2; hold; work && review",
                      "work && review"});
  const std::string id = launch();
  await_hold();

  fs::remove_all(calls("executor").at(0).folder);
  kill_daemon();
  release();

  wait_done(id);
  BOOST_TEST(contains(landed(), "kept.py"));
  BOOST_TEST(contains(landed(), "card1.py"));
  expect_nothing_left();
}

BOOST_AUTO_TEST_CASE(a_log_that_lost_acknowledged_events_is_never_opened) {
  start();
  file_card("First");
  file_card("Second");
  kill_daemon();
  const fs::path log = write_ahead_log(*this);
  const std::string whole = content_of(log);

  for (const std::size_t size : {whole.size() - 1, whole.size() / 2, std::size_t{0}}) {
    fs::resize_file(log, size);
    for (const Words& command : {Words{"card", "list"}, Words{"card", "new", "Third"}}) {
      const Json error = json(command, 5)["error"];
      BOOST_TEST(has(error["message"].get<std::string>(), "damaged"));
      BOOST_TEST(has(error["hint"].get<std::string>(), "backup"));
    }
  }

  // The refusals have made nothing worse.
  write_file(log, whole);
  BOOST_TEST(json({"card", "list"}).size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_torn_append_that_was_never_acknowledged_is_no_damage) {
  start();
  file_card("First");
  const std::string head = content_of(folder() / "log/head");
  file_card("Torn");
  kill_daemon();
  const fs::path log = write_ahead_log(*this);
  fs::resize_file(log, fs::file_size(log) - 10);
  write_file(folder() / "log/head", head);

  BOOST_TEST(card("1")["title"] == "First");
  BOOST_TEST(card(file_card("Third"))["title"] == "Third");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
