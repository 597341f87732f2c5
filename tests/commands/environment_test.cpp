// Each project has the environment of its own shell, and no secret of it reaches the disk.

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

const std::string password = std::string("sword") + "fish";

/// This project's shell has its variables, and that of a second one, "blog", has others.
struct TwoShells : Terminal {
  TwoShells() {
    environment["PGDATABASE"] = "shop_test";
    environment["DB_PASSWORD"] = password + "-shop";
    environment["WHO_KNOWS"] = password + "-too";
    git({"clone", "--quiet", root(), beside("blog")});
  }

  /// The daemon starts from the blog's shell.
  void start_both(const Json& patch = Json::object()) {
    configure(patch);
    in_blog("gridctl init");
    ctl({"init", "--no-try", "--test",
         "echo \"$PGDATABASE $DB_PASSWORD $BLOG_PORT\" >" + seen_file()});
  }

  void in_blog(const std::string& code) const { with_blogs_variables("cd ../blog; " + code); }
  void with_blogs_variables(const std::string& code) const {
    const Finished finished = shell(
        "export PGDATABASE=blog_dev DB_PASSWORD=blogs BLOG_PORT=81 "
        "GIT_AUTHOR_EMAIL=blog@example.com; " +
        code);
    BOOST_TEST_REQUIRE(finished.ok(), finished.out << finished.err);
  }

  void restart_from_blog() const {
    ctl({"server", "stop"});
    in_blog("gridctl server start");
  }

  /// From the blog's shell, so that it offers this project nothing. Returns what it waits for.
  std::string run_from_blog() const {
    in_blog(R"(gridctl run 'implement search' --as-is --project project --json >"$T/card" || :)");
    return field(Json::parse(left("card")), "waiting");
  }

  std::string seen_file() const { return stage() / "seen"; }
  std::string seen() const { return std::string(trim(left("seen"))); }
};

const Json passes_password = {{"pass_env", {"DB_PASSWORD"}}};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(project_environment, TwoShells)

BOOST_AUTO_TEST_CASE(work_gets_its_own_projects_variables_and_the_disk_no_secret) {
  start_both(passes_password);
  BOOST_TEST(run_from_blog() == "null");

  BOOST_TEST(seen() == "shop_test " + password + "-shop");
  BOOST_TEST(variable("executor", "PGDATABASE") == "shop_test");
  BOOST_TEST(git({"log", "-1", "--format=%ae"}) == "ada@example.com");
  BOOST_TEST(shell("grep -rl " + password + R"( "$GRID_HOME")").out == "");
}

BOOST_AUTO_TEST_CASE(a_restart_needs_no_person_where_no_secret_is_needed) {
  start_both();
  restart_from_blog();
  BOOST_TEST(run_from_blog() == "null");
  BOOST_TEST(seen() == "shop_test");
}

BOOST_AUTO_TEST_CASE(a_lost_secret_stops_the_work_until_its_own_shell_is_back) {
  start_both(passes_password);
  restart_from_blog();
  with_blogs_variables("gridctl status");

  const std::string waiting = run_from_blog();
  BOOST_TEST((has(waiting, "DB_PASSWORD") && has(waiting, "gridctl init")), waiting);
  BOOST_TEST(!is_there(seen_file()));

  try_ctl({"retry", "1"});
  wait_done("1");
  BOOST_TEST(seen() == "shop_test " + password + "-shop");
}

BOOST_AUTO_TEST_CASE(an_agent_does_not_start_without_its_credential) {
  start_both({{"accounts", {{"script", passes_password}}}});
  restart_from_blog();
  BOOST_TEST(has(run_from_blog(), "DB_PASSWORD"));
  BOOST_TEST(!is_there(stage() / "calls"));
}

BOOST_AUTO_TEST_CASE(a_daemon_that_was_given_variables_on_purpose_shares_them) {
  start_both(passes_password);
  ctl({"server", "stop"});
  const Finished started = shell(R"(cd / && (DB_PASSWORD=units gridd >/dev/null 2>&1 &)
      until gridctl server status --json | grep -q '"running": *true'; do sleep 0.05; done)");
  BOOST_TEST_REQUIRE(started.ok());
  BOOST_TEST(run_from_blog() == "null");
  BOOST_TEST(seen() == "shop_test units");
}

BOOST_AUTO_TEST_CASE(a_project_of_an_earlier_release_gets_no_other_projects) {
  start_both();
  ctl({"server", "stop"});
  shell(R"(rm "$GRID_HOME"/default/projects/*/environment.json)");
  in_blog("gridctl server start");
  BOOST_TEST(run_from_blog() == "null");
  BOOST_TEST((is_there(seen_file()) && seen().empty()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
