#include <sys/stat.h>

#include <atomic>
#include <csignal>

#include "tests/upkeep/files.hpp"

namespace grid::test {
namespace {

struct Patient : Workspace {
  Json diagnosis(const std::string& subject, int status) const {
    const Json checkup = json({"doctor"}, status);
    for (const Json& check : checkup["checks"]) {
      BOOST_TEST((check["health"] == "ok" || check["hint"].is_string()), check.dump());
    }
    for (const Json& check : checkup["checks"]) {
      if (check["subject"] == subject) return check;
    }
    BOOST_FAIL("no check of " << subject << " in " << checkup.dump());
    return {};
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(backup)

BOOST_FIXTURE_TEST_CASE(one_taken_under_load_is_a_workspace_of_its_own, Workspace) {
  start({{"max_agents", 0}});
  file_card("In a table");
  kill_daemon();
  file_card("In the write-ahead log");

  std::atomic<int> filed = 0;
  const Program filing{{"gridctl", "card", "new", "Load", "--body-file", "/dev/stdin"},
                       root(),
                       environment,
                       std::string(400'000, 'x')};
  std::jthread load([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) filed += run_to_end(filing).value_or(Finished{1}).ok() ? 1 : 0;
  });
  BOOST_TEST_REQUIRE(eventually([&] { return filed >= 8; }));
  std::map<std::string, Json> backups;
  for (const std::string name : {"first", "second", "third"}) {
    if (name == "second") must(make_folder(stage() / "copies" / name));
    backups[name] = json({"backup", stage() / "copies" / name});
  }
  load = {};
  const std::vector<Json> history = events();
  const std::string key = ctl({"audit", "key"});

  for (const auto& [name, backup] : backups) {
    for (const auto& [file, content] : files_under(stage() / "copies" / name)) {
      BOOST_TEST(fs::hard_link_count(stage() / "copies" / name / file) == 1U, file);
    }
    const Environment live = environment;
    environment["GRID_HOME"] = stage() / "copies";
    environment["GRID_WORKSPACE"] = name;
    const std::vector<Json> copied = events();
    BOOST_TEST(copied.size() >= backup["seq"].get<std::size_t>());
    const auto seq = backup["seq"].get<std::ptrdiff_t>();
    BOOST_TEST(std::equal(copied.begin(), copied.begin() + seq, history.begin()));
    BOOST_TEST(json({"card", "list"}).size() >= 10U);
    BOOST_TEST(ctl({"audit", "key"}) == key);
    file_card("In the copy");
    ctl({"audit", "verify"});
    ctl({"replay", "--check"});
    stop_daemon(*this);
    environment = live;
  }
}

BOOST_FIXTURE_TEST_CASE(it_replaces_nothing_and_leaves_no_half, Workspace) {
  start();
  write_file(stage() / "full/mine", "mine");
  BOOST_TEST(json({"backup", stage() / "full"}, 2)["error"]["code"] == "folder_not_empty");
  BOOST_TEST(json({"backup", stage() / "full/mine"}, 2)["error"]["code"] == "folder_not_empty");
  BOOST_TEST(json({"backup", folder() / "log/copy"}, 2)["error"]["code"] == "bad_folder");

  must(make_folder(folder() / "keys/unreadable"));  // It fails after the log has been copied.
  ctl({"backup", stage() / "full/new"}, 1);
  BOOST_TEST(std::distance(fs::directory_iterator(stage() / "full"), {}) == 1);
}

BOOST_FIXTURE_TEST_CASE(the_next_daemon_removes_what_a_killed_one_had_copied, Workspace) {
  start();
  must(make_folder(stage() / "copy"));
  must(make_folder(folder() / "keys"));
  const fs::path pipe = folder() / "keys/pipe";  // The copying waits at it.
  BOOST_TEST_REQUIRE(::mkfifo(pipe.c_str(), S_IRWXU) == 0);
  const Program backing_up{{"gridctl", "backup", stage() / "copy"}, root(), environment};
  std::jthread client([&] { std::ignore = run_to_end(backing_up); });
  BOOST_TEST(eventually([&] { return !paths_in(stage() / "copy").empty(); }));

  const int daemon = daemon_pid();
  ::kill(daemon, SIGSTOP);
  fs::remove(pipe);
  ::kill(daemon, SIGKILL);
  client.join();
  ctl({"status"});

  for (const fs::path& left : paths_in(stage() / "copy"))
    BOOST_TEST(!left.filename().string().starts_with('.'), left);
  BOOST_TEST(is_there(stage() / "copy/log/head"));  // The client has asked again.
}

BOOST_FIXTURE_TEST_CASE(restoring_the_log_alone_loses_no_later_text_or_work, Workspace) {
  start();
  const std::string number = file_card("Old", {"--body", "The first text"});
  ctl({"backup", stage() / "copy"});
  ctl({"card", "edit", number, "--body", "A later text"});
  script("executor", {"echo precious >later.txt; review"});
  const Json later =
      wait_at(file_card("Later", {"--stage", "prepare", "--skip-plan-approval"}), "review");
  stop_daemon(*this);
  fs::rename(folder() / "log", stage() / "replaced");
  fs::copy(stage() / "copy/log", folder() / "log", fs::copy_options::recursive);
  fs::remove(later["path"].get<std::string>());  // Or it would be filed again, and take the number.

  script("executor", {"work && review"});
  BOOST_TEST(run()["id"] == later["id"]);
  BOOST_TEST(!contains(landed(), "later.txt"));
  BOOST_TEST(contains(landed(later["branch"]), "later.txt"));
  BOOST_TEST(card(number)["body"] == "The first text");
  std::string views;
  for (const auto& [name, content] : files_under(folder() / "cards")) views += content;
  BOOST_TEST(has(views, "A later text"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_CASE(the_doctor_finds_each_fault_and_gives_a_next_step, Patient) {
  start();
  ctl({"audit", "seal"});
  for (const std::string subject :
       {"log", "key", "git", "settings", "account script", "project shop"}) {
    BOOST_TEST(diagnosis(subject, 0)["health"] == "ok");
  }
  BOOST_TEST(diagnosis("sandbox", 0)["health"] == "warning");

  git({"branch", "--move", "trunk", "other"});
  BOOST_TEST(has(diagnosis("project shop", 1).dump(), "no local branch"));
  git({"branch", "--move", "other", "trunk"});

  configure({{"accounts", {{"script", {{"command", {"no-such-agent"}}}}}}});
  BOOST_TEST(diagnosis("account script", 1)["health"] == "failed");
  write_file(folder() / "config.json", "{");
  BOOST_TEST(has(diagnosis("settings", 1).dump(), "config.json"));
  configure();

  const std::string path = environment["PATH"];
  write_file(stage() / "bin/git", "#!/bin/sh\necho git version 2.20.1\n");
  fs::permissions(stage() / "bin/git", fs::perms::owner_all);
  environment["PATH"] = (stage() / "bin").string() + ":" + path;
  BOOST_TEST(diagnosis("git", 1)["health"] == "failed");
  environment["PATH"] = path;

  fs::remove(folder() / "log/head");
  BOOST_TEST(diagnosis("log", 5)["health"] == "damaged");
  ctl({"doctor", "--repair"});
  BOOST_TEST(diagnosis("log", 0)["health"] == "ok");
}

}  // namespace grid::test
