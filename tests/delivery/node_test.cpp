// A real Node project, whose tests need an installed dependency and a file that git ignores.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

constexpr const char* secret = "SHOP_NAME=corner-shop-4711\n";

class NodeProject : public Project {
 public:
  NodeProject() {
    write_file(home() / ".npmrc", "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n");
    fs::remove_all(root() / "tests");
    write("package.json", R"({"name": "shop", "scripts": {"test": "node test.js"}})");
    write("test.js", "require('price');\nrequire('fs').accessSync('.env');\n");
    write(".env", secret);
    npm(root(), {"install", pack("price")});
    fs::remove_all(root() / "node_modules");
    commit({{".gitignore", ".env\nnode_modules/\n"}, {".worktreeinclude", ".env\n"}});
    configure();
  }

  /// Makes a package, and returns its tarball's path in the project.
  std::string pack(const std::string& name) const {
    write_file(beside(name) / "package.json", Json{{"name", name}, {"version", "1.0.0"}}.dump());
    write_file(beside(name) / "index.js", "module.exports = 1;\n");
    must(make_folder(root() / "vendor"));
    npm(beside(name), {"pack", "--pack-destination", root() / "vendor"});
    return "./vendor/" + name + "-1.0.0.tgz";
  }

  void expect_only_work_was_committed() const {
    BOOST_TEST(contains(landed(), "card1.py"));
    BOOST_TEST(!has(ever_committed(), "node_modules"));
    BOOST_TEST(!has(ever_committed(), ".env"));
    BOOST_TEST(read(".env") == secret);
  }

 private:
  void npm(const fs::path& folder, Words arguments) const {
    arguments.insert(arguments.begin(), "npm");
    const Finished finished = must(run_to_end({arguments, folder, environment}));
    BOOST_TEST_REQUIRE(finished.ok(), finished.err);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(node_project, NodeProject)

BOOST_AUTO_TEST_CASE(every_tree_is_set_up_with_nothing_configured) {
  const std::string detected = ctl({"init"});
  BOOST_TEST(has(detected, "npm ci"));
  BOOST_TEST(has(detected, "npm test"));
  const std::string id = launch_held("node test.js && work");
  commit({{"NEWS", "news\n"}});
  release();

  BOOST_TEST(wait_done(id)["verification"]["status"] == "CLEAR");

  // The card's worktree, its check and the merge were given what `init` installed.
  BOOST_TEST(commits_of("setup").empty());
  BOOST_TEST(commits_of("tests").back() == tip());
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(!is_there(root() / "node_modules"));
  expect_only_work_was_committed();
}

BOOST_AUTO_TEST_CASE(a_changed_lockfile_is_installed_before_the_tests) {
  const std::string tarball = pack("tax");
  commit({});
  script("executor", {"npm install --package-lock-only " + tarball +
                      " >&2 && test ! -e node_modules/tax && "
                      "echo \"require('tax');\" >>test.js && work && review"});

  run();

  BOOST_TEST(tip(commits_of("setup").back() + "^{tree}") == tip("trunk^{tree}"));
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(has(read("package-lock.json"), "node_modules/tax"));
  expect_only_work_was_committed();
}

BOOST_AUTO_TEST_CASE(a_failing_set_up_spends_no_repair) {
  const std::string sound = tip();
  git({"rm", "--quiet", "-r", "vendor"});
  commit({});
  fs::remove_all(home() / ".npm");  // Its cache has the package too.
  script("executor", {"echo one >&2; exit 1", "echo other >&2; exit 1", "work && review"});
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "price-1.0.0.tgz"));
  BOOST_TEST(events("run.started").empty());
  BOOST_TEST(events("feedback.given").empty());

  git_in(card(id)["worktree"].get<std::string>(), {"checkout", sound, "--", "vendor"});
  ctl({"retry", id});
  wait_done(id);
  expect_only_work_was_committed();
}

BOOST_AUTO_TEST_CASE(what_was_installed_or_copied_stays_out_though_nothing_ignores_it) {
  commit({{".gitignore", ".env\n"}});
  script("executor", {"rm .gitignore && work && gridctl card tick 1 1 >&2 && review"});

  run();

  BOOST_TEST(!contains(landed(), ".gitignore"));
  expect_only_work_was_committed();
}

BOOST_AUTO_TEST_CASE(a_linter_that_crashes_on_the_base_too_is_not_held_against_the_work) {
  commit({{"lint.js", "Error.stackTraceLimit = 100;\nrequire('./old-plugin.js');\n"},
          {"old-plugin.js", "throw new Error('too old');\n"}});
  ctl({"init"});
  set("check_commands", "node lint.js");

  run();

  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_CASE(a_set_up_that_hangs_is_ended, Project) {
  start();
  set("setup_command", fmt::format("echo $$ >'{}'; exec sleep 600", beside("pid").native()));
  set("setup_timeout_seconds", "1");
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "sleep 600"));
  BOOST_TEST(!is_alive(std::stoi(content_of(beside("pid")))));

  set("setup_command", "true");
  set("setup_timeout_seconds", "600");
  ctl({"retry", id});
  wait_done(id);
}

}  // namespace grid::test
