// Cards in real Podman.

#include <csignal>

#include "effects/platform/processes.hpp"
#include "effects/runners/local_job.hpp"
#include "tests/workers/podman.hpp"

namespace grid::test {
namespace {

/// The workspace ends first.
struct InPodman : Podman, Far {
  /// Those of the couriers, whose command lines name the container.
  void break_connections(const std::string& container) const {
    std::size_t broken = 0;
    for (const os::ProcessStatus& status : os::all_processes()) {
      const Words argv = os::arguments_of(status.process.pid);
      if (status.name != "podman" || !contains(argv, container) || !contains(argv, "exec"))
        continue;
      os::send_signal(status.process, SIGKILL);
      ++broken;
    }
    BOOST_TEST_REQUIRE(broken > 0U);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(containers, InPodman)

BOOST_AUTO_TEST_CASE(a_mission_of_three_waves_outlives_the_daemon_a_connection_and_a_container) {
  start_far(runner(), three_waves());
  launch({"--route=pipeline", "--skip-scout"});

  await_holding("2");
  break_connections(container_of("2"));
  kill_daemon();
  let_go("2");
  await_holding("3");
  podman({"rm", "--force", "--volumes", container_of("3")});
  await_holding("3", 2);
  let_go("3");
  let_go("4");

  expect_three_waves_landed();
  BOOST_TEST(in_the_end([&] { return is_empty(); }));
}

BOOST_AUTO_TEST_CASE(files_of_every_shape_come_home_and_what_set_up_made_does_not) {
  commit({{"old/gone.txt", "x"},
          {"kept.txt", "x"},
          {".gitignore", "*.log\n.env\n"},
          {".worktreeinclude", ".env\n"}});
  git({"tag", "--annotate", "--message=One", "v1"});
  write(".env", "SHOP=corner\n");
  write("tests/run.sh", "test -e 'deps [1]/lib' && test -e .env\n");
  commit({});
  start_far(runner(), {{"executor", R"sh(git describe >described.txt
      git rev-parse --abbrev-ref HEAD >branch.txt; git commit -qam own --allow-empty; rm -rf .git
      rm -r old; echo now a file >old; echo y >kept.txt; echo junk >run.log; ln -s kept.txt link
      mkdir 'a b'; printf '#!/bin/sh\n' >'a b/é"x'; chmod +x 'a b/é"x'; seq 100000 >long.txt
      review)sh"}},
            {{"setup_command", "mkdir -p 'deps [1]' && echo lib >'deps [1]/lib'"}});

  run(0, {"--skip-scout"});

  BOOST_TEST(git({"diff", "--name-only", "--no-renames", "-z", "trunk~1", "trunk"}) ==
             join({"a b/é\"x", "branch.txt", "described.txt", "kept.txt", "link", "long.txt", "old",
                   "old/gone.txt", ""},
                  std::string(1, '\0')));
  BOOST_TEST(has(git({"ls-tree", "-r", "trunk", "a b"}), "100755"));
  BOOST_TEST(has(git({"ls-tree", "trunk", "link"}), "120000"));
  BOOST_TEST(git({"show", "trunk:long.txt"}).ends_with("\n100000"));
  BOOST_TEST(git({"show", "trunk:described.txt"}).starts_with("v1-1-"));
  BOOST_TEST(git({"show", "trunk:branch.txt"}).starts_with("grid/1-"));
}

BOOST_AUTO_TEST_CASE(a_worker_has_no_secret_no_privilege_and_no_other_card) {
  environment["GH_TOKEN"] = "FORGES_TOKEN";
  write_file(home() / ".npmrc",
             "registry=https://OUR_REGISTRY/\n//registry.npmjs.org/:_authToken=PUBLISHES\n");
  environment["GOPROXY"] = "https://OUR_GO_PROXY";
  environment["MY_TOOL_HOME"] = "/opt/HERE_ALONE";
  start_far(runner(), {{"executor", R"sh({ env; id -u; cat ~/.npmrc; grep CapEff /proc/self/status
      ls -A ~ "$GRID_HOME/default"; gridctl card show 1; gridctl card list; gridctl log
      gridctl config list; gridctl approve 2; echo "$LOGIN" | tr A-Z a-z; } >seen.txt 2>&1
      sed -i /^LOGIN=/d seen.txt; touch ~/planted /tmp/planted; hold; review)sh"}},
            {{"accounts", {{"script", {{"env", {{"LOGIN", "AGENTS_LOGIN"}}}}}}}});
  commit({{"tests/run.sh", "test ! -e ~/planted && test ! -e /tmp/planted && test -z \"$LOGIN\""}});
  file_card("ANOTHER_CARDS_TITLE");
  launch({"--skip-scout"});

  await_holding("2");
  BOOST_TEST(!has(podman({"inspect", container_of("2")}), "AGENTS_LOGIN"));
  for (const os::ProcessStatus& status : os::all_processes())
    BOOST_TEST(!has(join(os::arguments_of(status.process.pid), " "), "AGENTS_LOGIN"));
  let_go("2");
  wait_done("2");

  const std::string seen = git({"show", "trunk:seen.txt"});
  for (const char* hidden :
       {"FORGES_TOKEN", "PUBLISHES", "HERE_ALONE", "ANOTHER_CARDS", "config.json", "keys"})
    BOOST_TEST(!has(seen, hidden), hidden << " is in " << seen);
  for (const char* shown : {"agents_login", "OUR_REGISTRY", "OUR_GO_PROXY", "\n1000\n",
                            "0000000000000000", "only your own card"})
    BOOST_TEST(has(seen, shown), shown << " is not in " << seen);
}

BOOST_AUTO_TEST_CASE(only_allowed_hosts_are_reached) {
  write_file(stage() / "site/page", repeated("THE_PAGE\n", 500'000));
  const LocalJob server(stage() / "server", "site");
  must(server.start({{{"busybox", "httpd", "-f", "-p", "8123"}, stage() / "site", environment}}));
  start_far(runner(), {{"executor", R"sh({ unset no_proxy NO_PROXY
      http_proxy= wget -qO- http://127.0.0.1:8123/page | wc -l
      wget -qO- http://127.0.0.1:8123/page | wc -c
      wget -qO- http://127.0.0.2:8123/page | wc -l
      wget -qO- http://shop.example/; } >got.txt; review)sh"}},
            {{"allow_hosts", Words{"localhost:8123"}}});

  const Json done = run(0, {"--skip-scout"});
  server.stop();
  server.wait();

  BOOST_TEST(git({"show", "trunk:got.txt"}) == "500000\n4500000\n0");
  BOOST_TEST(has(done["refused"].dump(), "shop.example"));
}

BOOST_AUTO_TEST_CASE(work_is_proved_there_by_its_tests) {
  commit({{"shop.py", "def price():\n    return 1\n"},
          {"tests/__init__.py", ""},
          {"tests/test_old.py", "def test_nothing():\n    assert True\n"},
          {".gitignore", "__pycache__/\n.pytest_cache/\n"}});
  configure_far(runner_with_tools(), {{"executor", R"sh(sed -i 's/return 1/return 2/' shop.py
      printf 'import shop\ndef test_price():\n    assert shop.price() == 2\n' >tests/test_price.py
      review)sh"}},
                {{"proof", "required"}});
  ctl({"init", "--test", "python3 -m pytest"});

  BOOST_TEST(run(0, {"--skip-scout"})["verification"]["status"] == "CLEAR");

  BOOST_TEST(has(ctl({"card", "show", "1"}), "test_price"), ctl({"card", "show", "1"}));
  BOOST_TEST(executors_endings(1) == "reported");
}

BOOST_AUTO_TEST_CASE(hooks_run_where_set_up_did_and_what_they_change_is_committed) {
  write(".git/hooks/pre-commit", "#!/bin/sh\nsh tools/format $(git diff --cached --name-only)\n");
  write(".git/hooks/commit-msg",
        "#!/bin/sh\ntest -e tools/format && echo 'Seen: there' >>\"$1\"\n");
  commit({{".gitignore", "tools/\n"}});
  for (const char* hook : {"pre-commit", "commit-msg"})
    fs::permissions(root() / ".git/hooks" / hook, fs::perms::owner_all);
  start_far(
      runner(),
      {{"executor",
        "echo messy >a.txt; gridctl card tick $GRID_CARD 1 >&2 && "
        "echo messy >b.txt; review"}},
      {{"setup_command",
        R"(mkdir -p tools; echo 'sed -i s/messy/tidy/ "$@" && git add "$@"' >tools/format)"}});

  run(0, {"--skip-scout"});

  BOOST_TEST(git({"show", "trunk:a.txt", "trunk:b.txt"}) == "tidy\ntidy");
  BOOST_TEST(git({"log", "--all", "--oneline", "-Smessy"}) == "");
  BOOST_TEST(has(git({"log", "-1", "trunk"}), "Seen: there"));
}

BOOST_AUTO_TEST_CASE(a_conflict_looks_there_as_it_does_here) {
  start_far(runner(), {{"executor", R"sh(if git rev-parse -q --verify MERGE_HEAD >&2; then
        git status --short >/tmp/status; cp /tmp/status .; git checkout --theirs README.md >&2
      else echo ours >README.md; hold; fi; review)sh"}});
  const std::string id = launch({"--skip-scout"});
  await_holding(id);
  commit({{"README.md", "theirs\n"}, {"NEWS", "news\n"}});
  let_go(id);

  wait_done(id);

  BOOST_TEST(git({"show", "trunk:README.md"}) == "theirs");
  BOOST_TEST(git({"show", "trunk:status"}) == "A  NEWS\nUU README.md");
}

BOOST_AUTO_TEST_CASE(the_dev_server_runs_there_and_screenshots_of_it_come_home) {
  commit({{"index.html", "<title>Shop</title>\n"}});
  start_far(runner(), {{"ux-auditor", R"sh(http_proxy= wget -qO page.png "$GRID_URL/index.html" &&
      grep -q Shop page.png && printf '```grid\nscore: 90\n```\n')sh"}},
            {{"dev_server", "exec httpd -f -p $HOST:$PORT"}, {"auto_refine", false}});

  run(0, {"--skip-scout", "--ux-gate=80"});

  BOOST_TEST(has(ctl({"log"}), "page.png"), ctl({"log"}));
}

BOOST_AUTO_TEST_CASE(an_idle_worker_ends_by_itself_and_the_next_is_set_up_again) {
  commit({{".gitignore", "deps\n"},
          {".devcontainer/devcontainer.json",
           std::string("{\n  // Ours.\n  \"image\": \"") + box + "\",\n}\n"}});
  start_far(runner({{"idle_seconds", 2}, {"image", nullptr}}),
            {{"executor", "cp deps seen.txt; review"}}, {{"setup_command", "echo made >deps"}});
  const std::string id = file_card("Add search", {"--type=feature", "--stage=prepare"});
  wait_at(id, "plan");
  ctl({"server", "stop"});

  BOOST_TEST(in_the_end([&] { return is_empty(); }));
  ctl({"approve", id});
  wait_at(id, "review");

  BOOST_TEST(has(ctl({"card", "diff", id}), "+made"));
}

BOOST_AUTO_TEST_CASE(a_stop_ends_the_job_there_and_keeps_its_work) {
  start_far(runner(), {{"executor", "work; hold"}});
  const std::string id = launch({"--skip-scout"});
  await_holding(id);

  ctl({"stop", id});
  wait_at(id, "stopped");

  BOOST_TEST(executors_endings(1) == "stopped");
  BOOST_TEST(has(ctl({"card", "diff", id}), "card1.txt"));
  BOOST_TEST(!has(podman({"top", container_of(id), "args"}), "HOLDING"));
}

BOOST_AUTO_TEST_CASE(what_is_wrong_with_a_runner_is_named_and_costs_no_run) {
  start_far(runner({{"memory", "64Mi"}}), {});
  BOOST_TEST(has(ctl({"doctor"}), "has git and ash"));
  ctl({"config", "set", "runners.far.image", "localhost/none:1"});
  ctl({"config", "set", "runners.far.options", R"(["--pull=never"])"});

  BOOST_TEST(has(ctl({"doctor"}, 1), "no container of localhost/none:1 starts"));
  BOOST_TEST(has(run(4)["waiting"].dump(), "no container of localhost/none:1 starts"));
  BOOST_TEST(events("run.started").empty());

  ctl({"config", "set", "runners.far.image", box});
  const Finished tried = try_ctl({"init", "--test", "head -c 900m /dev/zero | tr '\\0' x | sort"});
  BOOST_TEST(has(tried.out, "ran out of memory on the runner far, which has 64Mi"), tried.out);
}

BOOST_AUTO_TEST_CASE(another_processor_and_a_damaged_bundle_are_named_and_can_be_retried) {
  write_file(stage() / "uname", "#!/bin/sh\necho riscv64\n");
  write_file(stage() / "bin/git", R"sh(#!/bin/sh
      PATH=$(echo "$PATH" | sed "s|${0%/git}:||g") git "$@" || exit
      [ "$1" != bundle ] || [ ! -e "$0.damages" ] || truncate --size=-30 "$4")sh");
  for (const char* program : {"uname", "bin/git"})
    fs::permissions(stage() / program, fs::perms::all);
  environment["PATH"].insert(0, (stage() / "bin:").string());
  start_far(runner(), {});
  const std::string as_uname = "--volume=" + (stage() / "uname").string() + ":/usr/bin/uname";

  Json elsewhere = runner_with_tools();  // The box's shell has a uname of its own.
  elsewhere["options"].push_back(as_uname);
  configure_far(elsewhere, {});
  BOOST_TEST(has(run(4, {"--skip-scout"})["waiting"].dump(), "its processor is riscv64"));
  configure_far(runner(), {});
  write_file(stage() / "bin/git.damages", "");
  ctl({"retry", "1"});
  BOOST_TEST(has(wait_at("1", "human-action")["waiting"].dump(), "the bundle is damaged"));
  fs::remove(stage() / "bin/git.damages");
  ctl({"retry", "1"});

  wait_done("1");
  BOOST_TEST(executors_endings(1) == "reported");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
