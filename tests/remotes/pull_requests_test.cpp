// Pull requests, through the real gh and against forge_server.py. glab is the real one where the
// PATH has it.

#include "effects/forge/forge.hpp"
#include "effects/runners/local_job.hpp"
#include "tests/remotes/clone.hpp"

namespace grid::test {
namespace {

enum class Merge { commit, squash, rebase };

class Hosted : public Clone {
 public:
  Hosted() {
    const std::string devices = content_of("/proc/self/net/dev");
    BOOST_TEST_REQUIRE(std::count(devices.begin(), devices.end(), ':') == 1,
                       "loopback must be the only network; start this program with ctest");
    const fs::path sources = source_folder() / "tests/remotes";
    must(make_folder(forge()));
    must(server_.start({{.argv = {"python3", sources / "forge_server.py", forge(), origin()},
                         .folder = forge(),
                         .environment = environment,
                         .deadline = std::chrono::minutes(10)}}));
    BOOST_TEST_REQUIRE(eventually([&] { return is_there(forge() / "port"); }));
    const std::string address = "127.0.0.1:" + content_of(forge() / "port");
    environment["HTTP_PROXY"] = "http://" + address;  // gh speaks plain HTTP to github.localhost.
    environment["GH_TOKEN"] = environment["GITLAB_TOKEN"] = "dummy-token";
    environment["GITLAB_API_HOST"] = address;
    environment["PATH"] += ":" + (sources / "stand-in").string();
    const fs::path settings = home() / ".config/glab-cli/config.yml";
    write_file(settings, "telemetry: false\nhosts:\n  gitlab.localhost:\n    api_protocol: http\n");
    fs::permissions(settings, fs::perms::owner_read | fs::perms::owner_write);
  }
  ~Hosted() {
    server_.stop();
    server_.wait();
  }

  fs::path forge() const { return beside("forge"); }
  void tell(const std::string& name, const std::string& text) const {
    must(replace_file(forge() / name, text));
  }
  Json opened(int number = 1) const {
    const auto text = read_file(forge() / fmt::format("opened-{}.json", number));
    return text ? Json::parse(*text) : Json();
  }
  /// Returns once the forge has had that many more requests.
  void await_requests(std::size_t more) const {
    const auto count = [&] { return lines_of(content_of(forge() / "requests")).size(); };
    const std::size_t before = count();
    BOOST_TEST_REQUIRE(eventually([&] { return count() >= before + more; }));
  }

  void host(const std::string& delivery = "pr", const std::string& name = "github.localhost") {
    const std::string url = fmt::format("https://{}/ada/shop.git", name);
    git({"remote", "set-url", "origin", url});
    git({"config", fmt::format("url.{}.insteadOf", origin().native()), url});
    start_with(delivery);
    set("forge_poll_seconds", "0.2");
  }

  /// Returns the card's pull request once that field of it has the value.
  Json await_request(const std::string& id, const std::string& field = "number",
                     const Json& value = 1) const {
    Json shown;
    const auto is_seen = [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      shown = card(id);
      return shown["pull_request"][field] == value;
    };
    if (!eventually(is_seen, std::chrono::seconds(90))) BOOST_FAIL(field << ": " << shown.dump());
    return shown["pull_request"];
  }

  void await_write(const std::string& text) const {
    const auto writes = [&] { return read_file(forge() / "writes").value_or(""); };
    if (!eventually([&] { return has(writes(), text); }, std::chrono::seconds(90)))
      BOOST_FAIL(text << " is not in " << writes() << tail_of(ctl({"log"}), 3000));
  }

  /// As a forge would. Returns the base's new tip.
  std::string merge(const std::string& branch, Merge how) const {
    const auto there = [&](const git::Arguments& arguments) {
      return git_in(colleague(), arguments);
    };
    there({"fetch", "--quiet"});
    there({"switch", "--quiet", "--detach", "origin/trunk"});
    if (how == Merge::commit) there({"merge", "--no-ff", "--no-edit", "origin/" + branch});
    if (how == Merge::rebase) there({"cherry-pick", "HEAD..origin/" + branch});
    if (how == Merge::squash) {
      there({"merge", "--squash", "origin/" + branch});
      there({"commit", "--message=Squashed"});
    }
    git_in(origin(), {"fetch", "--quiet", colleague(), "HEAD:trunk"});
    return remote_tip();
  }

  std::string merge_on_github(int number, Merge how) const {
    const std::string branch = opened(number)["head"];
    std::string landed = merge(branch, how);
    tell(fmt::format("{}.json", number), Json{{"state", "closed"},
                                              {"merged_at", "2026-01-01T00:00:00Z"},
                                              {"merged_by", {{"login", "bo"}}},
                                              {"merge_commit_sha", landed}}
                                             .dump());
    return landed;
  }

  /// Returns what opened it, once a second delivery has found it again.
  Json offer_from_a_fork(const std::string& name) {
    host("pr", name);
    const std::string url = fmt::format("https://{}/eve/shop.git", name);
    git({"remote", "add", "fork", url});
    git({"config", "--add", fmt::format("url.{}.insteadOf", origin().native()), url});
    set("push_remote", "fork");
    const std::string id = launch();
    await_request(id);
    ctl({"branch", "pr", id});
    BOOST_TEST(opened(2).is_null());
    return opened();
  }

  void expect_only_its_change_is_delivered(Merge how) {
    host();
    script("executor",
           {"echo 'A = 1' >a.py && git add . && git commit -qm First && work && review"});
    const std::string id = launch();
    await_request(id);
    const std::string base = colleague_pushes({{"theirs.py", "# TODO: theirs\n"}});
    const std::string landed = merge_on_github(1, how);

    wait_done(id);

    BOOST_TEST(delivered()["base"] == base);
    BOOST_TEST(delivered()["landed"] == landed);
    BOOST_TEST(commits_of("tests").back() == landed);
    BOOST_TEST(has(git({"for-each-ref", "--format=%(objectname) %(parent)", "refs/grid"}), landed));
    BOOST_TEST(warnings() == "");
  }

 private:
  LocalJob server_{beside("server"), "forge"};
};

/// See tests/crashes/killer. Returns the steps.
std::vector<Json> deliver_with_kill(const std::string& order) {
  BOOST_TEST_INFO_SCOPE("killed at " << order);
  Hosted project;
  fs::create_symlink(GRID_KILLER, project.stage() / "killer.so");
  project.environment["LD_PRELOAD"] = project.stage() / "killer.so";
  project.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0";
  project.environment["KILL_ORDER"] = project.stage() / "order";
  project.host();
  write_file(project.stage() / "order", order);
  const std::string id = project.launch();
  project.await_request(id);
  project.merge_on_github(1, Merge::commit);
  project.wait_done(id);

  BOOST_TEST(is_there(project.stage() / "order.done") == !order.empty());
  BOOST_TEST(project.pushes() == "refs/heads/grid/1-implement-search\n");
  BOOST_TEST(project.opened(2).is_null());
  BOOST_TEST(project.events("work.delivered").size() == 1U);
  return project.events("step.started");
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_forge_is_found_in_each_form_of_url) {
  for (const char* url :
       {"https://github.com/ada/shop", "https://me:x@GitHub.com:443/ada/shop.git/",
        "git@github.com:ada/shop.git", "ssh://git@github.com:22/ada/shop.git"}) {
    const forge::Address address = forge::address_in(url).value_or(forge::Address{});
    BOOST_TEST(address.host + " " + address.project == "github.com ada/shop", url);
  }
  BOOST_TEST(forge::address_in("git@gitlab.com:a/b/c.js.git")->project == "a/b/c.js");
  for (const char* url : {"/srv/ada/shop.git", "../ada/shop", "file:///ada/shop", "-oX=y:a/b"}) {
    BOOST_TEST(!forge::address_in(url), url);
  }
}

BOOST_AUTO_TEST_CASE(a_kill_at_either_step_gives_one_push_and_one_pull_request) {
  for (const Json& step : deliver_with_kill("")) {
    const std::string kind = step["data"]["kind"];
    if (kind != "deliver" && kind != "follow") continue;
    for (const char* moment : {"intent", "outcome"}) {
      deliver_with_kill(fmt::format("{} {}", moment, step["seq"].dump()));
    }
  }
}

BOOST_FIXTURE_TEST_SUITE(pull_requests, Hosted)

BOOST_AUTO_TEST_CASE(the_card_waits_and_logs_checks_reviews_and_who_merged) {
  commit({{"unpushed.txt", "mine\n"}});
  host("draft-pr");
  set("test_command", "test -z \"$GH_TOKEN$GITLAB_TOKEN\"");
  set("deploy_command", fmt::format("git rev-parse HEAD >'{}'", beside("deployed").native()));
  set("require_human_approval", "false");
  const std::string id = launch();
  await_request(id);
  BOOST_TEST(opened()["draft"] == true);
  BOOST_TEST(opened()["base"] == "trunk");
  BOOST_TEST(has(opened()["body"].get<std::string>(), "### How to verify\nRun the tests."));
  BOOST_TEST(has(opened()["body"].get<std::string>(), "\n## Evidence\nGrid checked commit "));
  BOOST_TEST(has(warnings(), "also publishes 1 commit of your trunk"));
  BOOST_TEST(!calls("executor").at(0).environment.contains("GH_TOKEN"));

  tell("check-runs.json", R"({"check_runs": [{"name": "lint", "conclusion": "failure"},
                                             {"name": "unit", "conclusion": null}]})");
  tell("reviews.json", R"([{"user": {"login": "bo"}, "state": "CHANGES_REQUESTED"},
                           {"user": {"login": "bo"}, "state": "APPROVED"},
                           {"user": {"login": "bo"}, "state": "COMMENTED"}])");
  BOOST_TEST(await_request(id, "approved_by", Json::array({"bo"}))["changes_requested_by"].empty());
  await_request(id, "failing_on_base", Json::array({"lint"}));
  const std::size_t logged = events().size();
  await_requests(8);
  BOOST_TEST(events().size() == logged);
  BOOST_TEST(eventually([&] { return has(content_of(forge() / "requests"), "/pulls/1 304\n"); }));
  BOOST_TEST(
      eventually([&] { return has(card(id)["problem"].dump(), "lint failed on the base too"); }));
  BOOST_TEST(!is_there(beside("deployed")));

  const std::string landed = merge_on_github(1, Merge::commit);
  BOOST_TEST(wait_done(id)["pull_request"]["merged_by"] == "bo");
  BOOST_TEST(content_of(beside("deployed")) == landed + "\n");
}

BOOST_AUTO_TEST_CASE(a_squash_is_verified_alone) {
  expect_only_its_change_is_delivered(Merge::squash);
}

BOOST_AUTO_TEST_CASE(a_rebase_is_verified_whole_and_reverted_by_a_pull_request) {
  expect_only_its_change_is_delivered(Merge::rebase);

  ctl({"revert", "1"});

  await_request("2", "number", 2);
  BOOST_TEST(git_in(origin(), {"diff", "--name-status", "trunk", opened(2)["head"]}) ==
             "D\ta.py\nD\tcard1.py");
}

BOOST_AUTO_TEST_CASE(changes_go_to_the_same_pull_request_and_a_strangers_commit_is_reported) {
  host();
  script("executor", {"work && review", "echo 'B = 1' >b.py && review"});
  const std::string id = launch();
  const std::string first = await_request(id)["head"];
  const std::string branch = opened()["head"];

  ctl({"request-changes", id, "-m", "Add b"});
  BOOST_TEST_REQUIRE(
      eventually([&] { return remote_tip(branch) != first; }, std::chrono::seconds(90)));
  await_request(id, "head", remote_tip(branch));
  colleague_pushes({{"theirs.txt", "1\n"}}, branch);
  merge_on_github(1, Merge::squash);
  wait_done(id);

  BOOST_TEST(opened(2).is_null());
  BOOST_TEST(has(warnings(), "not the approved commit"));
}

BOOST_AUTO_TEST_CASE(a_repair_after_a_squash_gets_a_pull_request_of_its_own) {
  host();
  script("executor", {"work && review", "echo 'B = 1' >b.py && review"});
  set("test_command", "test ! -e theirs.py -o -e b.py");
  const std::string id = launch();
  await_request(id);
  colleague_pushes({{"theirs.py", "import b\n"}});
  merge_on_github(1, Merge::squash);
  wait_at(id, "failure");

  ctl({"retry", id});

  await_request(id, "number", 2);
  BOOST_TEST(git_in(origin(), {"diff", "--name-only", "trunk", opened(2)["head"]}) == "b.py");
}

BOOST_AUTO_TEST_CASE(faults_are_ridden_out_a_stop_is_heeded_and_closing_rejects) {
  host();
  const std::string id = launch();
  await_request(id);
  tell("fault", "502");
  await_requests(3);
  BOOST_TEST(card(id)["waiting"].is_null());

  tell("fault", "401");
  BOOST_TEST(has(stops_at(id, "conflict"), "gh auth status"));

  tell("fault", "hang");
  ctl({"retry", id});
  BOOST_TEST_REQUIRE(
      eventually([&] { return content_of(forge() / "requests").ends_with("hang\n"); }));
  ctl({"stop", id});
  BOOST_TEST(eventually([&] { return card(id)["settled"] == true; }));

  tell("1.json", R"({"state": "closed"})");
  tell("fault", "");
  ctl({"retry", id});
  try_ctl({"wait", id, "--timeout", "90"});
  BOOST_TEST(card(id)["resolution"] == "rejected");
}

BOOST_AUTO_TEST_CASE(a_kill_while_the_forge_opens_it_gives_one) {
  host();
  tell("on-open", fmt::format("kill -9 {}; sleep 0.3", daemon_pid()));
  await_request(launch());
  BOOST_TEST(opened(2).is_null());
  BOOST_TEST(pushes() == "refs/heads/grid/1-implement-search\n");
}

BOOST_AUTO_TEST_CASE(branch_pr_opens_it_early_and_the_delivery_finds_it) {
  host();
  set("require_human_approval", "true");
  const std::string id = launch();
  ctl({"wait", id, "--timeout", "90"}, 4);

  BOOST_TEST(ctl({"branch", "pr", id}) == "http://github.localhost/ada/shop/pull/1\n");
  ctl({"branch", "pr", id});
  merge_on_github(1, Merge::squash);
  ctl({"approve", id});

  wait_done(id);
  BOOST_TEST(opened(2).is_null());
  BOOST_TEST(delivered()["landed"] == remote_tip());
}

BOOST_AUTO_TEST_CASE(gitlab_gets_a_merge_request_and_no_quick_action) {
  host("draft-pr", "gitlab.localhost");
  script("executor", {"work && review && echo /merge"});
  const std::string id = launch();
  await_request(id);
  BOOST_TEST(opened()["title"] == "Draft: implement search");
  BOOST_TEST(has(opened()["description"].get<std::string>(), "\n \\/merge"));

  tell("approvals.json", R"({"approved_by": [{"user": {"username": "bo"}}]})");
  await_request(id, "approved_by", Json::array({"bo"}));
  tell("fault", "404");
  BOOST_TEST(has(stops_at(id, "conflict"), "glab auth status"));
  tell("fault", "");
  const std::string landed = merge(opened()["source_branch"], Merge::squash);
  tell("1.json", Json{{"state", "merged"},
                      {"squash_commit_sha", landed},
                      {"merge_user", {{"username", "cy"}}},
                      {"head_pipeline", {{"status", "success"}}}}
                     .dump());
  ctl({"retry", id});

  const Json request = wait_done(id)["pull_request"];
  BOOST_TEST(request["merged_by"] == "cy");
  BOOST_TEST(request["checks"] == "passed");
  BOOST_TEST(delivered()["landed"] == landed);
}

BOOST_AUTO_TEST_CASE(github_gives_a_long_log_and_a_thread_and_takes_it_into_its_queue) {
  host();
  set("auto_merge", "true");
  script("executor",
         {"work && review", "echo 'B = 1' >b.py && review", "echo 'C = 1' >c.py && review"});
  const std::string id = launch();
  const std::string first = await_request(id)["head"];
  tell("log", repeated("A line of no interest\n", 2'500'000) + "THE_LAST_WORDS\n");
  tell(first + "-check-runs.json", R"({"check_runs": [{"name": "a", "conclusion": "success"},
      {"name": "b", "conclusion": "cancelled"},
      {"id": 9, "name": "unit", "conclusion": "failure", "app": {"slug": "github-actions"}}]})");
  await_write("PATCH /pulls/1");
  BOOST_TEST(has(calls("executor").at(1).prompt, "THE_LAST_WORDS"));
  BOOST_TEST(calls("executor").at(1).prompt.size() < 50'000U);

  tell("pulls-1-comments.json", R"([
      {"id": 4, "pull_request_review_id": 1, "user": {"login": "eve"}, "body": "EVE_SAYS"},
      {"id": 5, "pull_request_review_id": 2, "in_reply_to_id": 4, "user": {"login": "bo"},
       "body": "BO_SAYS", "path": "b.py", "line": 1}])");
  tell("reviews.json", R"([{"id": 1, "user": {"login": "eve"}, "state": "CHANGES_REQUESTED"},
                           {"id": 2, "user": {"login": "bo"}, "state": "COMMENTED"}])");
  await_write("POST /pulls/1/comments/4/replies");
  const std::string prompt = calls("executor").at(2).prompt;
  BOOST_TEST((has(prompt, "`b.py:1`") && has(prompt, "BO_SAYS") && !has(prompt, "EVE_SAYS")));
  BOOST_TEST(!has(content_of(forge() / "writes"), "/merge"));

  tell("graphql.json", R"({"data": {"node": {"isMergeQueueEnabled": true},
                                    "enqueuePullRequest": {"mergeQueueEntry": {"id": "1"}}}})");
  await_write("enqueuePullRequest");
  tell("fault", "429");
  BOOST_TEST(eventually([&] { return has(ctl({"why", id}), "by its rate limit"); }));
}

BOOST_AUTO_TEST_CASE(github_gives_an_issue_and_merges_once_its_rules_are_met) {
  host();
  tell("issues-3.json", "{}");
  tell("events.json", R"([{"id": 1, "event": "labeled", "label": {"name": "grid"},
                           "actor": {"login": "bo"}}])");
  tell("issues.json", R"([
      {"number": 2, "html_url": "pull/2", "state": "open", "labels": [{"name": "grid"}],
       "title": "No issue", "pull_request": {"url": "pulls/2"}},
      {"number": 3, "html_url": "issues/3", "state": "open", "labels": [{"name": "grid"}],
       "title": "Add a cart"}])");
  set("auto_merge", "true");
  set("intake.start", "true");
  set("intake.label", "grid");
  await_write("POST /issues/3/comments");
  const std::string head = await_request("1")["head"];
  BOOST_TEST(has(opened()["body"].get<std::string>(), "Closes #3"));
  await_write("POST /graphql");
  BOOST_TEST(!has(content_of(forge() / "writes"), "/merge"));

  tell("1.json", R"({"mergeable_state": "clean"})");
  await_write(fmt::format(R"(PUT /pulls/1/merge {{"merge_method": "merge", "sha": "{}"}})", head));
  merge_on_github(1, Merge::commit);

  wait_done("1");
  BOOST_TEST(events("card.filed").size() == 1U);
}

BOOST_AUTO_TEST_CASE(github_gets_one_pull_request_from_a_fork) {
  BOOST_TEST(offer_from_a_fork("github.localhost")["head"] == "eve:grid/1-implement-search");
}

BOOST_AUTO_TEST_CASE(gitlab_gets_one_merge_request_from_a_fork) {
  BOOST_TEST(offer_from_a_fork("gitlab.localhost")["target_project_id"] == 7);
  BOOST_TEST(has(content_of(forge() / "requests"), "POST /api/v4/projects/eve%2Fshop/"));
}

BOOST_AUTO_TEST_CASE(gitlab_gives_an_issue_a_failed_job_and_a_thread_and_merges) {
  host("pr", "gitlab.localhost");
  script("executor",
         {"work && review", "echo 'B = 1' >b.py && review", "echo 'C = 1' >c.py && review"});
  tell("notes.json", "[]");
  tell("issues-3.json", "{}");
  tell("resource_label_events.json", R"([{"id": 1, "action": "add", "label": {"name": "grid"},
                                          "user": {"id": 2, "username": "bo"}}])");
  tell("issues.json", R"([{"iid": 3, "web_url": "issues/3", "state": "opened", "labels": ["grid"],
                           "title": "Add a cart"}])");
  set("auto_merge", "true");
  set("intake.start", "true");
  set("intake.label", "grid");
  await_write("POST /issues/3/notes");
  await_request("1");
  BOOST_TEST(has(opened()["description"].get<std::string>(), "Closes #3"));

  tell("discussions.json", R"([{"id": "abc", "notes": [
      {"id": 4, "system": true, "author": {"id": 2, "username": "bo"}, "body": "ADDED_A_COMMIT"},
      {"id": 5, "author": {"id": 2, "username": "bo"}, "body": "BO_SAYS",
       "position": {"new_path": "card1.py", "new_line": 2}}]}])");
  await_write("POST /merge_requests/1/discussions/abc/notes");
  const std::string prompt = calls("executor").at(1).prompt;
  BOOST_TEST((has(prompt, "`card1.py:2`") && !has(prompt, "ADDED_A_COMMIT")));

  script("executor",
         {"", "", fmt::format("rm '{}/1.json' && echo 'C = 1' >c.py && review", forge().native())});
  tell("log", "THE_LAST_WORDS\n");
  tell("jobs.json", R"([{"id": 9, "name": "unit", "allow_failure": false}])");
  tell("1.json", R"({"head_pipeline": {"id": 8, "project_id": 7, "status": "failed"}})");
  BOOST_TEST_REQUIRE(
      eventually([&] { return events("round.answered").size() == 2; }, std::chrono::seconds(90)));
  BOOST_TEST(has(calls("executor").at(2).prompt, "THE_LAST_WORDS"));

  tell("1.json", R"({"detailed_merge_status": "mergeable"})");
  await_write(fmt::format(R"(PUT /merge_requests/1/merge {{"sha": "{}"}})",
                          remote_tip(opened()["source_branch"])));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
