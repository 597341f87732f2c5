// Where work is done and what follows its landing: modes, deployment, subcards, reverts, branches.

#include <csignal>

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

class Ways : public Project {
 public:
  void start_in(const std::string& mode) {
    start();
    set("workspace_mode", mode);
  }
  std::string checked_out() const { return git({"branch", "--show-current"}); }
  std::string branches() const { return git({"branch", "--format=%(refname:short)"}); }
  std::string files() const { return join(landed(), " "); }

  /// The card must stop for a person's approval of its work.
  std::string launch_to_review() const {
    set("require_human_approval", "true");
    std::string id = launch();
    BOOST_TEST(json({"wait", id, "--timeout", "90"}, 4)["stage"] == "review");
    return id;
  }
  void reject(const std::string& id) const {
    ctl({"reject", id});
    BOOST_TEST_REQUIRE(eventually([&] { return card(id)["settled"] == true; }));
  }

  /// Each deployment adds a line to deployments(), and then does `more`.
  void deploy_with(const std::string& more) const {
    set("deploy_command",
        fmt::format("T='{}'; git rev-parse HEAD >>\"$T/deployed\"; {}", stage().native(), more));
  }
  std::string deployments() const { return read_file(stage() / "deployed").value_or(""); }
  /// Returns once the deployment waits for release().
  std::string launch_held_deployment() const {
    deploy_with(
        R"(echo $PPID >"$T/supervisor"; touch "$T/holding"; until [ -e "$T/go" ]; do sleep 0.05; done)");
    set("require_human_approval", "false");
    std::string id = launch();
    await_hold();
    return id;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(deploying, Ways)

BOOST_AUTO_TEST_CASE(a_person_approves_and_then_the_landed_commit_is_set_up_and_deployed) {
  start();
  set("setup_command", "touch installed");
  set("deliver_instructions", "Write the release note.");
  deploy_with("test -e installed");
  script("deliverer", {R"(git rev-parse HEAD >"$T/seen"; printf '## Delivery\nNoted.\n')"});
  const std::string id = launch({"--skip-human-review"});
  BOOST_TEST(json({"wait", id, "--timeout", "90"}, 4)["stage"] == "review");
  commit({{"NEWS", "news\n"}});

  ctl({"approve", id});

  wait_done(id);
  BOOST_TEST(card(id)["deployed"] == tip());
  BOOST_TEST(deployments() == tip() + "\n");
  BOOST_TEST(content_of(stage() / "seen") == tip() + "\n");
  BOOST_TEST(commits_of("deploy") == Words{tip()});
  BOOST_TEST(fs::is_empty(folder() / "worktrees"));
  BOOST_TEST(warnings() == "");
}

BOOST_AUTO_TEST_CASE(one_that_fails_runs_again_only_when_asked) {
  start();
  deploy_with(R"(test -e "$T/go" || { echo NO_QUOTA; exit 3; })");
  set("require_human_approval", "false");
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "NO_QUOTA"));
  BOOST_TEST(deployments() == tip() + "\n");

  release();
  ctl({"retry", id});
  wait_done(id);
  BOOST_TEST(commits_of("deploy").size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_new_daemon_adopts_it) {
  start();
  const std::string id = launch_held_deployment();
  kill_daemon();
  ctl({"server", "start"});
  release();

  wait_done(id);
  BOOST_TEST(card(id)["deployed"] == tip());
  BOOST_TEST(deployments() == tip() + "\n");
}

BOOST_AUTO_TEST_CASE(one_that_is_lost_is_left_to_a_person) {
  start();
  const std::string id = launch_held_deployment();
  kill_daemon();
  BOOST_TEST_REQUIRE(::kill(std::stoi(content_of(stage() / "supervisor")), SIGKILL) == 0);

  BOOST_TEST(has(stops_at(id, "failure"), "nobody knows how it ended"));

  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(deployments() == tip() + "\n");
}

BOOST_AUTO_TEST_CASE(after_verify_nothing_lands_until_the_verifier_has_passed_it) {
  start();
  set("deliver_at", "after-verify");
  script("verifier", {"test -e card1.py && hold && verdict pass"});
  const std::string id = launch();
  await_hold();
  BOOST_TEST(!contains(landed(), "card1.py"));
  release();

  wait_done(id);
  BOOST_TEST(contains(landed(), "card1.py"));
}

BOOST_AUTO_TEST_CASE(never_leaves_the_work_on_its_branch) {
  start();
  set("deliver_at", "never");
  run();
  BOOST_TEST(!contains(landed(), "card1.py"));
  BOOST_TEST(contains(landed("grid/1-implement-search"), "card1.py"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(in_the_checkout, Ways)

BOOST_AUTO_TEST_CASE(a_branch_needs_a_clean_checkout_and_is_left_again) {
  commit({{".gitignore", ".env\n"}});
  start_in("branch");
  set("test_command", "touch litter");
  git({"switch", "--quiet", "--create", "mine"});
  write(".env", "KEY=1\n");
  write("draft.txt", "mine\n");
  script("executor", {R"(git branch --show-current >"$T/seen"; echo >.gitignore; work && review)"});
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "conflict"), "draft.txt"));
  BOOST_TEST(checked_out() == "mine");

  fs::remove(root() / "draft.txt");
  ctl({"retry", id});
  wait_done(id);
  BOOST_TEST(calls("executor").at(0).folder == fs::canonical(root()));
  BOOST_TEST(content_of(stage() / "seen") == "grid/1-implement-search\n");
  BOOST_TEST(files() == ".gitignore README.md card1.py tests/run.sh");
  BOOST_TEST(checked_out() == "mine");
  BOOST_TEST(branches() == "mine\ntrunk");
  BOOST_TEST(read(".env") == "KEY=1\n");
  BOOST_TEST(status() == "");
  BOOST_TEST(warnings() == "");
}

BOOST_AUTO_TEST_CASE(a_conflict_with_the_base_is_repaired_there) {
  start_in("branch");
  const std::string id =
      launch_held("echo card >README.md", "grep -q '<<<<' README.md && echo both >README.md");
  git({"worktree", "add", "--quiet", beside("other"), "trunk"});
  commit_in(beside("other"), {{"README.md", "base\n"}});
  git({"worktree", "remove", beside("other")});
  release();

  wait_done(id);

  BOOST_TEST(checked_out() == "trunk");
  BOOST_TEST(read("README.md") == "both\n");
}

BOOST_AUTO_TEST_CASE(what_a_reader_changes_there_is_only_reported) {
  start_in("branch");
  script("planner", {"echo scribble >README.md && plan"});
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "conflict"), "README.md"));
  BOOST_TEST(has(warnings(), "may only read"));

  reject(id);
  BOOST_TEST(read("README.md") == "scribble\n");
  BOOST_TEST(checked_out() == "trunk");
}

BOOST_AUTO_TEST_CASE(cards_take_turns_on_the_base_itself) {
  start_in("main");
  const std::string base = tip();
  launch();
  ctl({"run", "implement sorting", "--detach"});

  wait_done("1");
  wait_done("2");

  BOOST_TEST(files() == "README.md card1.py card2.py tests/run.sh");
  BOOST_TEST(branches() == "trunk");
  BOOST_TEST(events("work.delivered").at(0)["data"]["base"] == base);
  BOOST_TEST(delivered()["base"] == tip("trunk^"));
}

BOOST_AUTO_TEST_CASE(rejecting_reverts_the_cards_commits_and_none_of_the_users) {
  start_in("main");
  const std::string id = launch_to_review();
  const std::string mine = commit({{"mine.txt", "mine\n"}});
  write("README.md", "half a thought\n");

  reject(id);

  BOOST_TEST(files() == "README.md mine.txt tests/run.sh");
  BOOST_TEST(tip("trunk^") == mine);
  BOOST_TEST(read("README.md") == "half a thought\n");
  BOOST_TEST(!is_there(root() / "card1.py"));
  BOOST_TEST(has(warnings(), short_commit(mine)));
}

BOOST_AUTO_TEST_CASE(work_that_the_user_has_built_on_is_not_reverted) {
  start_in("main");
  const std::string id = launch_to_review();
  const std::string mine = commit({{"card1.py", "MINE = 1\n"}});

  reject(id);

  BOOST_TEST(tip() == mine);
  BOOST_TEST(status() == "");
  BOOST_TEST(has(warnings(), "git revert"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(families, Ways)

BOOST_AUTO_TEST_CASE(subcards_land_on_their_masterplans_branch_which_lands_as_one) {
  start();
  script("planner", {"plan 'subcards: [{key: a, title: One}, {key: b, title: Two}]'"});
  script("integrator", {R"(ls >"$T/seen"; work && review)"});

  run(0, {"--type", "master"});

  BOOST_TEST(has(content_of(stage() / "seen"), "card2.py\ncard3.py"));
  BOOST_TEST(files() == "README.md card1.py card2.py card3.py tests/run.sh");
  BOOST_TEST(events("work.delivered").at(0)["data"]["target"] == "grid/1-implement-search");
  BOOST_TEST(git({"log", "-1", "--format=%s", "trunk@{1}"}) == "Change files");
  BOOST_TEST(eventually([&] { return branches() == "trunk"; }));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(reverting, Ways)

BOOST_AUTO_TEST_CASE(a_merge_is_undone_with_no_executor) {
  start();
  const std::string id = launch_held("touch a.txt && git add . && git commit -qm First && work");
  commit({{"before.txt", "1\n"}});
  release();
  wait_done(id);
  commit({{"after.txt", "1\n"}});

  ctl({"revert", id});

  wait_done("2");
  BOOST_TEST(files() == "README.md after.txt before.txt tests/run.sh");
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(work_on_the_base_itself_is_undone_around_the_users_commits) {
  start_in("main");
  const std::string id = launch_to_review();
  commit({{"mine.txt", "mine\n"}});
  ctl({"approve", id}, 3);  // The new commit is shown first.
  ctl({"wait", id, "--timeout", "90"}, 4);
  ctl({"approve", id});
  wait_done(id);
  set("require_human_approval", "false");

  ctl({"revert", id});

  wait_done("2");
  BOOST_TEST(files() == "README.md mine.txt tests/run.sh");
}

BOOST_AUTO_TEST_CASE(a_conflict_is_left_for_an_executor) {
  start();
  script("executor", {"echo card >README.md && review"});
  run();
  commit({{"README.md", "card, and more\n"}});
  script("executor", {"grep -q '<<<<' README.md && echo more >README.md && review"});

  ctl({"revert", "1"});

  wait_done("2");
  BOOST_TEST(read("README.md") == "more\n");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(branch_commands, Ways)

BOOST_AUTO_TEST_CASE(a_branch_is_shown_entered_and_synced) {
  start();
  const std::string id = launch_to_review();
  commit({{"NEWS", "news\n"}});
  const Json shown = json({"branch", "status", id});
  BOOST_TEST(shown["ahead"] == 1);
  BOOST_TEST(shown["behind"] == 1);
  BOOST_TEST(shown["dirty"] == false);
  const fs::path worktree = trim(ctl({"branch", "switch", id}));
  write_file(worktree / "mine.txt", "mine\n");
  BOOST_TEST(json({"branch", "list"}).at(0)["dirty"] == true);

  ctl({"branch", "sync", id});

  ctl({"wait", id, "--timeout", "90"}, 4);
  BOOST_TEST(is_there(worktree / "NEWS"));
  BOOST_TEST(json({"branch", "status", id})["behind"] == 0);
  BOOST_TEST(has(try_ctl({"branch", "pr", id}).err, "no remote"));
}

BOOST_AUTO_TEST_CASE(cleanup_removes_only_grids_own_branches_whose_work_is_on_the_base) {
  start();
  set("delivery", "branch");
  run();
  run();
  git({"merge", "--quiet", "grid/1-implement-search"});
  git({"branch", "grid/3-mine"});
  const std::string before = branches();

  BOOST_TEST(ctl({"branch", "cleanup", "--dry-run"}) == "Would remove grid/1-implement-search\n");
  BOOST_TEST(branches() == before);

  ctl({"branch", "cleanup"});
  BOOST_TEST(before != branches());
  BOOST_TEST(!has(branches(), "grid/1-"));
  BOOST_TEST(lines_of(git({"branch", "--list", "grid/2-*", "grid/3-mine"})).size() == 2U);
  BOOST_TEST(json({"branch", "list"}).size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_commit_that_only_a_submodule_of_the_worktree_has_holds_the_delivery) {
  git({"config", "--global", "protocol.file.allow", "always"});
  git({"clone", "--quiet", root(), beside("lib")});
  git({"submodule", "--quiet", "add", beside("lib"), "lib"});
  const std::string base = commit({});
  start();
  script("executor", {"git -C lib commit -q --allow-empty -m Inner && work && review"});
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "lib"));

  BOOST_TEST(tip() == base);
  BOOST_TEST(is_there(card(id)["worktree"].get<std::string>()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
