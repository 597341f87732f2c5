// The workspace is on a small file system, which really fills up.

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events/support/limits.hpp"
#include "tests/crashes/mission.hpp"

namespace grid::test {
namespace {

bool tell_kernel(const char* path, const std::string& text) {
  const auto file = open_file(path, O_WRONLY);
  return file && write_all(file->get(), text);
}

/// It keeps this process's ids, so the other tests notice nothing.
bool enter_user_namespace() {
  const std::string user = fmt::format("{0} {0} 1", ::geteuid());
  const std::string group = fmt::format("{0} {0} 1", ::getegid());
  return ::unshare(CLONE_NEWUSER) == 0 && tell_kernel("/proc/self/uid_map", user) &&
         tell_kernel("/proc/self/setgroups", "deny") && tell_kernel("/proc/self/gid_map", group);
}

bool enter_mount_namespace() {
  const bool entered =
      ::unshare(CLONE_NEWNS) == 0 || (enter_user_namespace() && ::unshare(CLONE_NEWNS) == 0);
  return entered && ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

/// A child tries first: there is no way back out of a namespace that was half set up.
bool take_own_mounts() {
  const pid_t child = ::fork();
  if (child == 0) std::_Exit(enter_mount_namespace() ? 0 : 1);
  int status = 1;
  ::waitpid(child, &status, 0);
  return status == 0 && enter_mount_namespace();
}

bool has_own_mounts() {
  static const bool has_them = take_own_mounts();
  return has_them;
}

/// CI may leave nothing out, so there the test goes on, and fails.
bool is_to_run(boost::unit_test::test_unit_id /*test*/) {
  const char* ci = std::getenv("CI");
  if (has_own_mounts() || (ci != nullptr && std::string_view(ci) == "true")) return true;
  fmt::print(stderr, "\n!!! The full-disk tests are LEFT OUT: no mount namespace can be made.\n\n");
  return false;
}

class SmallDisk {
 public:
  SmallDisk() {
    BOOST_TEST_REQUIRE(has_own_mounts(), "no mount namespace can be made");
    BOOST_TEST_REQUIRE(::mount("small", disk().c_str(), "tmpfs", 0, "size=8m,nr_inodes=500") == 0);
    must(make_folder(ballast()));
  }
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk() { ::umount2(disk().c_str(), MNT_DETACH); }

  const fs::path& disk() const { return mount_point_.path(); }

  void fill_disk() const {
    const Fd file = must(open_file(ballast() / "bytes", O_WRONLY | O_CREAT | O_APPEND));
    BOOST_TEST_REQUIRE(!write_all(file.get(), std::string(8 * limits::mib, 'x')));
  }

  /// The log can still grow then, but no file can be made.
  void use_up_inodes() const {
    for (int name = 0; open_file(ballast() / std::to_string(name), O_WRONLY | O_CREAT);) ++name;
  }

  void free_disk() const { fs::remove_all(ballast()); }

 private:
  fs::path ballast() const { return disk() / "ballast"; }

  Scratch mount_point_;
};

class OnSmallDisk : public SmallDisk, public Mission {
 public:
  OnSmallDisk() { environment["GRID_HOME"] = disk(); }
  OnSmallDisk(const OnSmallDisk&) = delete;
  OnSmallDisk& operator=(const OnSmallDisk&) = delete;
  ~OnSmallDisk() { free_disk(); }

  void expect_refusal() const {
    // A small one might fit into the last page of a file.
    const std::string body(64 * limits::kib, 'x');
    const Json error = json({"card", "new", "Refused", "--body", body}, 1)["error"];
    BOOST_TEST(has(error["message"].get<std::string>(), "full"));
    BOOST_TEST(has(error["hint"].get<std::string>(), "space"));
  }

  /// The log takes a few seconds to notice that there is room again.
  void expect_room_for_a_card() const {
    BOOST_TEST_REQUIRE(eventually([&] { return try_ctl({"card", "new", "After"}).ok(); }));
  }

  /// Lets what is holding end, and gives the daemon time to run into the full disk. A slower daemon
  /// makes a test weaker, never red.
  void release_into_trouble() const {
    release();
    const int supervisor = std::stoi(content_of(stage() / "supervisor"));
    BOOST_TEST_REQUIRE(eventually([&] { return !is_alive(supervisor); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }

  void pass_through_full_disk(const std::string& id) const {
    await_hold();
    const std::vector<Json> acknowledged = events();
    fill_disk();
    release_into_trouble();
    expect_refusal();
    BOOST_TEST(card(id)["resolution"].is_null());
    BOOST_TEST(eventually([&] {
      const std::string why = ctl({"why", id});
      return has(why, "Free some space") && !has(why, "needs nobody") &&
             has(ctl({"status"}), "Needs you");
    }));

    free_disk();

    wait_done(id);
    std::vector<Json> kept = events();
    kept.resize(acknowledged.size());
    BOOST_TEST((kept == acknowledged));
    BOOST_TEST(contains(landed(), "card1.py"));
    BOOST_TEST(events("feedback.given").empty(), "a repair was spent on the full disk");
    expect_nothing_left();
  }

  /// A test command that holds, where `condition` is true.
  void hold_tests(const std::string& condition) const {
    ctl({"config", "set", "test_command",
         fmt::format("if {}; then cd '{}'; echo $PPID >supervisor; touch holding; "
                     "until [ -e go ]; do sleep 0.05; done; fi; echo passed",
                     condition, stage().native())});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(full_disk, OnSmallDisk, *boost::unit_test::precondition(is_to_run))

BOOST_AUTO_TEST_CASE(commands_are_refused_and_reads_go_on) {
  start();
  file_card("Before");
  fill_disk();

  expect_refusal();
  expect_refusal();
  BOOST_TEST(card("1")["title"] == "Before");
  BOOST_TEST(events("card.filed").size() == 1U);

  free_disk();
  expect_room_for_a_card();
  kill_daemon();
  BOOST_TEST(json({"card", "list"}).size() == 2U);
  BOOST_TEST(card("2")["title"] == "After");
}

BOOST_AUTO_TEST_CASE(a_daemon_that_starts_on_a_full_disk_reads_and_recovers) {
  start();
  file_card("Before");
  fill_disk();
  expect_refusal();
  kill_daemon();
  fill_disk();

  BOOST_TEST(card("1")["title"] == "Before");
  expect_refusal();

  free_disk();
  expect_room_for_a_card();
  BOOST_TEST(json({"card", "list"}).size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_mission_outlasts_one_during_a_run) {
  start();
  script("executor", {"work; echo $PPID >\"$T/supervisor\"; hold; review", "review"});
  pass_through_full_disk(launch());
}

BOOST_AUTO_TEST_CASE(a_mission_outlasts_one_during_its_checks) {
  start();
  hold_tests("[ -e card1.py ]");
  pass_through_full_disk(launch());
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_mission_outlasts_one_during_its_delivery) {
  start();
  script("planner",
         {fmt::format("(cd '{}' && touch NEWS && git add NEWS && git commit -qm News) && plan",
                      root().native())});
  hold_tests("[ -e NEWS ] && [ -e card1.py ]");
  pass_through_full_disk(launch());
  BOOST_TEST(events("work.delivered").size() == 1U);
  BOOST_TEST(git({"rev-list", "--count", "--grep=Grid-Card", "trunk"}) == "1");
}

BOOST_AUTO_TEST_CASE(a_mission_outlasts_one_that_only_its_effects_meet) {
  start();
  hold_tests("[ -e card1.py ]");
  const std::string id = launch();
  await_hold();
  use_up_inodes();
  release_into_trouble();

  free_disk();

  wait_done(id);
  BOOST_TEST(calls("executor").size() == 1U);
  expect_nothing_left();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
