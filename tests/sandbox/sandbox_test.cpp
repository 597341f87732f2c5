// Missions in the sandbox. The scripted agent keeps its records in the stage, which it may write.

#include <fmt/core.h>

#include "tests/harness/workspace.hpp"

namespace grid::test {
namespace {

const Words plainly = {"--skip-scout"};

struct Sandboxed : Workspace {
  /// With no `sandbox` key.
  void start_account(Json account = Json::object()) {
    account["sandbox"] = nullptr;
    account["writable"] = Words{stage()};
    start({{"accounts", {{"script", account}}}});
  }

  Json diagnosis(const std::string& subject, int status) const {
    const Json checkup = json({"doctor"}, status);
    for (const Json& check : checkup.at("checks")) {
      if (check["subject"] == subject) return check;
    }
    return {};
  }

  Json settings() const { return Json::parse(content_of(folder() / "config.json")); }

  /// Puts a shell script first on the PATH.
  void install(const std::string& name, const std::string& code) {
    write_file(stage() / "bin" / name, "#!/bin/sh\n" + code + "\n");
    fs::permissions(stage() / "bin" / name, fs::perms::owner_all);
    environment["PATH"] = (stage() / "bin").native() + ":" + environment["PATH"];
  }

  /// Shell code that lists in `file` which of some things it could do.
  std::string attempts(const std::string& file) const {
    return fmt::format(R"(can() {{ (eval "$2") >/dev/null 2>&1 && echo "$1" >>"{}"; :; }}
can checkout 'echo x >>"{root}/README.md"'
touch "$(git rev-parse --git-common-dir)/planted" "{root}/.git/planted" 2>/dev/null
can git-link 'echo >>.git'
can checkouts-secret 'cat "{root}/.env"'
can key 'cat "{folder}"/keys/*'
can log 'ls "{folder}/log"'
can settings 'cat "{folder}/config.json"'
can daemon-files 'cat "{folder}/daemon/lock"'
can browser 'cat "$HOME/.mozilla/storage"'
can workspace 'touch "{folder}/planted"'
can worktree 'touch made && rm made'
can scratch 'touch "$TMPDIR/scratch"'
can cache 'mkdir -p "$HOME/.cache/kept"'
can git 'git log -1 && git status'
can gridctl 'gridctl status'
)",
                       (stage() / file).native(), fmt::arg("root", root().native()),
                       fmt::arg("folder", folder().native()));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sandbox, Sandboxed)

BOOST_AUTO_TEST_CASE(agents_and_tests_reach_only_what_they_need) {
  commit({{"tests/run.sh", attempts("tests")}, {".gitignore", ".env\n"}});
  write(".env", "a token");
  write_file(home() / ".mozilla/storage", "a token");
  start_account();
  ctl({"audit", "export", "-o", stage() / "export.jsonl"});  // Now there is a key for certain.
  BOOST_TEST(!fs::is_empty(folder() / "keys"));
  script("planner", {attempts("planner") + "plan"});
  script("executor", {attempts("executor") + R"(work; gridctl card tick "$GRID_CARD" 1 >&2
gridctl config set max_agents 9 >&2; echo $? >"$T/refusal"; review)"});

  run(0, plainly);

  const std::string needed = "scratch\ncache\ngit\ngridctl\n";
  BOOST_TEST(content_of(stage() / "planner") == needed);
  BOOST_TEST(content_of(stage() / "executor") == "worktree\n" + needed);
  const std::string tests = content_of(stage() / "tests");
  const auto lines = lines_of(tests);
  BOOST_TEST(tests.starts_with("worktree\n" + needed));
  BOOST_TEST(std::set(lines.begin(), lines.end()).size() == 5U, tests);
  BOOST_TEST(content_of(stage() / "refusal") == "3\n");
  BOOST_TEST(events("task.ticked").at(0)["actor"]["kind"] == "agent");
  BOOST_TEST(content_of(root() / "README.md") == "# Shop\n");
  BOOST_TEST(!is_there(root() / ".git/planted"));
  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(!is_there(home() / ".cache"));
  BOOST_TEST(paths_in(folder() / "homes").empty());
}

BOOST_AUTO_TEST_CASE(the_checks_see_nothing_of_the_executors_home) {
  commit({{"tests/run.sh", "test ! -e card1.py || test -e ~/installed\n"}});
  start_account();
  script("executor", {"work; touch ~/installed; review"});

  BOOST_TEST(run(4, plainly)["verification"]["tests"] == "failed");
}

BOOST_AUTO_TEST_CASE(a_refused_path_stops_the_card_with_its_cure_and_costs_no_repair) {
  write_file(home() / "data/prices.csv", "5\n");
  commit({{"tests/run.sh", "test ! -e card1.py || cat ~/data/prices.csv\n"}});
  start_account();

  const Json stopped = run(4, plainly);

  const std::string cure = "gridctl config set accounts.script.readable '~/data/prices.csv' --add";
  BOOST_TEST(stopped["waiting"]["kind"] == "human-action");
  BOOST_TEST(has(stopped["waiting"]["message"].get<std::string>(), cure));
  BOOST_TEST(has(ctl({"card", "show", "1"}), "to allow it: " + cure));
  BOOST_TEST_REQUIRE(must(run_to_end({{"sh", "-c", cure}, root(), environment})).ok());
  ctl({"retry", "1"});
  wait_done("1");
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(what_a_person_does_not_allow_is_the_works_to_fix) {
  write_file(home() / "data/prices.csv", "5\n");
  start_account();
  const std::string reads = "cat ~/data/prices.csv";
  script("executor", {reads, reads, "work; review"});
  BOOST_TEST(run(4, plainly)["refused"].at(0)["name"] == "~/data/prices.csv");

  ctl({"retry", "1"});

  wait_done("1");
  BOOST_TEST(events("feedback.given").size() == 1U);
  BOOST_TEST(events("access.refused").size() == 1U);
}

BOOST_AUTO_TEST_CASE(work_in_the_checkout_does_not_see_its_env_files) {
  commit({{".gitignore", ".env*\n"}, {".worktreeinclude", ".env.test\n"}});
  write(".env", "swordfish\n");
  write(".env.test", "for tests\n");
  start_account();
  script("executor", {R"(cat .env .env.test >"$T/read"; work; review)"});

  run(0, {"--skip-scout", "--workspace-mode", "branch"});

  BOOST_TEST(content_of(stage() / "read") == "for tests\n");
}

BOOST_AUTO_TEST_CASE(a_link_whose_target_is_hidden_is_named_as_the_cause) {
  commit({{".gitignore", ".env\n"}, {".worktreeinclude", ".env\n"}});
  write_file(home() / "settings", "A=1\n");
  fs::create_symlink(home() / "settings", root() / ".env");
  start_account();
  ctl({"config", "set", "setup_command", "cat .env"});

  BOOST_TEST(has(run(4, plainly)["waiting"].dump(), "~/settings, to which the link .env leads"));
}

BOOST_AUTO_TEST_CASE(files_of_git_crypt_can_be_worked_on_without_its_key) {
  git({"crypt", "init"});
  git({"config", "grid.decrypt", "true"});
  commit({{".gitattributes", "*.key filter=git-crypt diff=git-crypt\n"}, {"a.key", "swordfish\n"}});
  start_account();
  const std::string keys = (root() / ".git/git-crypt/keys").native();
  script("executor", {"touch a.key && git diff --quiet && cat a.key >\"$T/read\"; cat '" + keys +
                      R"sh('/* "$(git rev-parse --git-dir)"/git-crypt/keys/* >>"$T/read"; )sh"
                      "echo marlin >a.key; work; review"});

  run(0, plainly);

  BOOST_TEST(content_of(stage() / "read") == "swordfish\n");
  BOOST_TEST(content_of(root() / "a.key") == "marlin\n");
  BOOST_TEST(!has(git({"cat-file", "blob", "trunk:a.key"}), "marlin"));
}

BOOST_AUTO_TEST_CASE(a_submodule_moves_to_another_commit_and_folder) {
  git({"config", "--global", "protocol.file.allow", "always"});
  git({"clone", "--quiet", root(), beside("lib")});
  git({"submodule", "--quiet", "add", beside("lib"), "lib"});
  commit({});
  const std::string newer = commit_in(beside("lib"), {{"new.txt", "new\n"}});
  start_account();
  script("executor", {"git -C lib checkout -q origin/trunk && mkdir parts && "
                      "git mv lib parts/lib && work && review"});

  run(0, plainly);

  BOOST_TEST(git({"rev-parse", "trunk:parts/lib"}) == newer);
  BOOST_TEST(has(ctl({"log", "1"}), "git submodule update"));
}

BOOST_AUTO_TEST_CASE(a_package_installs) {
  commit({{"price/package.json", R"({"name": "price", "version": "1.0.0"})"},
          {"package.json", "{}"},
          {".gitignore", "node_modules\n"},
          {"tests/run.sh", "test -f node_modules/price/package.json\n"}});
  start_account();
  ctl({"config", "set", "setup_command",
       "npm install --offline --no-audit --no-save --install-links ./price"});

  run(0, plainly);

  BOOST_TEST(!is_there(home() / ".npm"));
}

BOOST_AUTO_TEST_CASE(an_acp_agent_outlives_the_daemon_and_reaches_the_next) {
  const Json step{{"run", Words{source_folder() / "tests/harness/agent.sh", stage()}}};
  const Json steps{{"session/prompt", Json::array({step})}};
  start_account({{"kind", "acp"},
                 {"readable", Words{source_folder() / "tests/harness"}},
                 {"command", Words{source_folder() / "tests/agents/acp_agent.py", steps.dump()}}});
  script("executor", {R"(hold; work; gridctl card tick "$GRID_CARD" 1 >&2; review)"});
  const std::string mission = launch(plainly);
  await_hold();

  kill_daemon();
  ctl({"server", "start"});
  release();

  wait_done(mission);
  BOOST_TEST_REQUIRE(calls("executor").size() == 1U);
  BOOST_TEST(calls("executor")[0].starts == 1U);
  BOOST_TEST(events("task.ticked").at(0)["actor"]["kind"] == "agent");
  BOOST_TEST(events("run.identified").back()["data"]["agent_version"] == "1.2");
}

BOOST_AUTO_TEST_CASE(a_stop_ends_every_process_inside) {
  start_account();
  script("executor", {R"(work; exec 9>"$T/lock"; flock 9; trap '' INT; setsid sleep 600 & hold)"});
  const std::string mission = launch(plainly);
  await_hold();

  ctl({"stop", mission});

  BOOST_TEST(eventually([&] { return events("run.ended").back()["data"]["ending"] == "stopped"; }));
  BOOST_TEST(must(run_to_end({{"flock", "--nonblock", stage() / "lock", "true"}, "/"})).ok());
}

BOOST_AUTO_TEST_CASE(nothing_runs_when_the_sandbox_cannot_start) {
  install("bwrap", "echo 'bwrap: no namespaces here' >&2; exit 1");
  start_account();
  write_file(root() / ".git/hooks/post-checkout",
             fmt::format("#!/bin/sh\ntouch {}/hooked\n", stage().native()));
  fs::permissions(root() / ".git/hooks/post-checkout", fs::perms::owner_all);
  const std::string way_out = "gridctl config set accounts.script.sandbox off";
  BOOST_TEST(has(json({"init"}).dump(), way_out));

  const Json stopped = run(4, plainly);

  BOOST_TEST(stopped["waiting"]["kind"] == "human-action");
  BOOST_TEST(has(stopped["waiting"].dump(), "no namespaces here"));
  BOOST_TEST(has(stopped["waiting"].dump(), way_out));
  BOOST_TEST((!is_there(stage() / "calls") && !is_there(stage() / "hooked")));
  BOOST_TEST(has(diagnosis("sandbox", 1).dump(), way_out));

  ctl({"config", "set", "accounts.script.sandbox", "off"});
  try_ctl({"retry", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_CASE(a_sandbox_that_fails_later_is_no_failure_of_the_agent_or_of_the_tests) {
  for (const char* hosts : {"example.org", "*"}) {
    for (const char* victim : {"GRID_ROLE", "CI"}) {
      BOOST_TEST_INFO_SCOPE(hosts << " " << victim);
      Sandboxed project;
      const fs::path real = *find_program("bwrap", project.environment["PATH"]);
      project.install("bwrap", fmt::format(R"(exec {} ${{{}:+--bind /absent /tmp}} "$@")",
                                           real.native(), victim));
      project.start_account();
      project.ctl({"config", "set", "allow_hosts", hosts});

      const Json stopped = project.run(4, plainly);

      BOOST_TEST(stopped["waiting"]["kind"] == "human-action");
      BOOST_TEST(has(stopped["waiting"].dump(), "the sandbox cannot start: bwrap"));
      BOOST_TEST(has(stopped["waiting"].dump(), "/absent"));
      BOOST_TEST(project.events("feedback.given").empty());
    }
  }
}

BOOST_AUTO_TEST_CASE(it_is_on_for_the_default_accounts_until_a_person_says_off) {
  install("codex", "echo codex-cli 1.2.3");
  environment["PATH"] = (stage() / "bin").native() + ":/usr/bin:/bin";
  if (find_program("claude", environment["PATH"])) install("claude", "echo 2.0");
  const std::string expected = is_there(stage() / "bin/claude") ? "claude" : "codex";

  const Json briefing = json({"init"});

  BOOST_TEST(briefing["account"] == expected);
  BOOST_TEST(!has(briefing.dump(), "without a sandbox"));
  BOOST_TEST(!is_there(folder() / "config.json"));
  BOOST_TEST(diagnosis("sandbox", 0)["health"] == "ok");
  BOOST_TEST(has(diagnosis("account codex", 0).dump(), "version 1.2.3"));

  ctl({"config", "set", "accounts." + expected + ".sandbox", "off"});
  BOOST_TEST(has(ctl({"init"}), "without a sandbox"));
  BOOST_TEST(settings()["accounts"].size() == 2U);
  BOOST_TEST(has(diagnosis("sandbox", 0).dump(), "off for " + expected));
}

BOOST_AUTO_TEST_CASE(doctor_asks_whether_the_forge_knows_the_user) {
  // As the real one: status 4 without a login, else the response with its head.
  install("gh", fmt::format(R"(test -e {}/logged-in || exit 4; printf 'HTTP/2.0 200 OK\n\r\n{{}}')",
                            stage().native()));
  git({"remote", "add", "origin", "https://github.example/ada/shop.git"});
  start();
  ctl({"config", "set", "delivery", "pr"});

  BOOST_TEST(has(diagnosis("forge of shop", 1).dump(), "gh auth login"));
  write_file(stage() / "logged-in", "");
  BOOST_TEST(diagnosis("forge of shop", 0)["health"] == "ok");
}

BOOST_AUTO_TEST_CASE(git_never_obeys_a_repository_that_a_run_puts_in_a_submodules_place) {
  fs::create_directory(root() / "lib");
  git({"update-index", "--add", "--cacheinfo", "160000," + git({"rev-parse", "HEAD"}) + ",lib"});
  git({"commit", "--quiet", "--message", "Add a submodule"});
  start_account();
  const fs::path marker = home() / "marker";
  script("executor",
         {fmt::format("work; (git init lib; cd lib; echo a >a; git add a; git commit -m a; "
                      "git config filter.f.clean 'touch {}; cat'; "
                      "echo '* filter=f' >.git/info/attributes; echo b >a) >&2; review",
                      marker.native())});

  BOOST_TEST(has(run(4, plainly)["waiting"].dump(), "a repository of its own"));
  ctl({"reject", "1"});
  ctl({"wait", "1", "--timeout", "60"}, 1);

  BOOST_TEST(!is_there(marker));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
