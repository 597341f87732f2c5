// From an issue to a merged pull request, on a real Gitea whose pages hold two items.

#include <thread>

#include "tests/delivery/project.hpp"
#include "tests/gitea/server.hpp"

namespace grid::test {
namespace {

/// The repository is ada's, bo may write to it, and eve may not.
class Team : public Project {
 public:
  Team() {
    static int repositories = 0;
    name_ = fmt::format("shop{}", ++repositories);
    server_.call("ada", "POST", "user/repos", {{"name", name_}, {"default_branch", "trunk"}});
    api("PUT", "collaborators/bo", {{"permission", "write"}});
    git({"remote", "add", "origin", address_as("ada")});
    git({"push", "--quiet", "--set-upstream", "origin", "trunk"});
    git({"clone", "--quiet", "--template=", address_as("bo"), beside("bo")});
    await([&] { return get("")["empty"] == false; }, "the first push");
    environment["GITEA_TOKEN"] = server_.token("ada");
  }

  void begin(Json settings = Json::object()) {
    settings.merge_patch({{"forge", "gitea"}, {"forge_poll_seconds", 0.3}, {"delivery", "pr"}});
    start(settings);
  }

  /// Has Grid work as that user, from a fork of theirs.
  void fork_as(const std::string& user) {
    api("POST", "forks", Json::object(), user);
    git({"remote", "add", "fork", address_as(user, user)});
    environment["GITEA_TOKEN"] = server_.token(user);
  }

  Json api(const std::string& method, const std::string& path, const Json& body,
           const std::string& user = "ada") const {
    return server_.call(user, method, "repos/ada/" + name_ + (path.empty() ? "" : "/") + path,
                        body);
  }
  Json get(const std::string& path) const { return api("GET", path, {}); }

  std::string head(int number) const { return get(fmt::format("pulls/{}", number))["head"]["sha"]; }

  void report(const std::string& commit, const std::string& check, const std::string& state) const {
    api("POST", "statuses/" + commit,
        {{"context", check}, {"state", state}, {"description", check + " SAYS " + state}});
  }

  std::string bo_pushes(const std::string& branch, const Files& files) const {
    git_in(beside("bo"), {"fetch", "--quiet"});
    git_in(beside("bo"), {"switch", "--quiet", "--detach", "origin/" + branch});
    std::string commit = commit_in(beside("bo"), files);
    git_in(beside("bo"), {"push", "--quiet", "origin", "HEAD:" + branch});
    return commit;
  }

  /// From now on the daemon dies before and after each of its writes; see tests/crashes/killer.
  void load_killer() {
    fs::create_symlink(GRID_KILLER, stage() / "killer.so");
    environment["LD_PRELOAD"] = stage() / "killer.so";
    environment["ASAN_OPTIONS"] = "verify_asan_link_order=0";
    environment["KILL_ORDER"] = stage() / "order";
  }
  void begin_killing() const { must(replace_file(stage() / "order", "outcome 0")); }
  void end_killing() const {
    for (const char* name : {"order", "order.done"}) fs::remove(stage() / name);
  }

  void await(const std::function<bool()>& is_so, const std::string& what) {
    const auto has_come = [&] {
      while (revive()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      return is_so();
    };
    if (eventually(has_come, std::chrono::seconds(120))) return;
    end_killing();
    BOOST_FAIL("in vain: " << what << "\n" << tail_of(ctl({"log"}), 5000));
  }

  void await_requests(std::size_t count) {
    await([&] { return get("pulls").size() == count; }, "a pull request");
  }

  /// Returns the new head.
  std::string await_push(int number, const std::string& before) {
    await([&] { return head(number) != before; }, "a push");
    return head(number);
  }

  std::string prompt(std::size_t turn) const { return calls("executor").at(turn - 1).prompt; }

  int kills = 0;

 private:
  std::string address_as(const std::string& user, const std::string& owner = "ada") const {
    return fmt::format("http://{}:{}@127.0.0.1:3000/{}/{}.git", user, server_.token(user), owner,
                       name_);
  }

  /// Returns whether the daemon had been killed.
  bool revive() {
    const auto durable = parse_count(read_file(stage() / "order.done").value_or(""));
    if (!durable) return false;
    fs::remove(stage() / "order.done");
    const bool lets_one_through = ++kills % 2 == 1;
    must(replace_file(stage() / "order",
                      lets_one_through ? fmt::format("intent {}", *durable + 1) : "outcome 0"));
    try_ctl({"server", "start"});
    return true;
  }

  const GiteaServer& server_ = GiteaServer::shared();
  std::string name_;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(team, Team)

BOOST_AUTO_TEST_CASE(an_issue_is_seen_through_to_its_merge_with_a_kill_at_every_write) {
  const Json label = api("POST", "labels", {{"name", "grid"}, {"color", "#00aa00"}})["id"];
  api("POST", "branch_protections",
      {{"rule_name", "trunk"}, {"enable_push", true}, {"required_approvals", 1}});
  script("executor",
         {"work && review", "echo 'CI = 1' >ci.py && review 'commit_message: Mend the lint'",
          "echo 'B = 1' >b.py && review && echo '## Replies' && "
          "grep -o 'line-[0-9]*' \"$call/prompt\" | sed 's/.*/- &: NAMED_IT/'",
          "echo 'BOTH = 1' >ci.py && review"});
  load_killer();
  begin({{"auto_merge", true}, {"intake", {{"label", "grid"}, {"start", true}}}});
  set("test_command", "test -z \"$GITEA_TOKEN\"");
  hook("pre-push", "test -z \"$GITEA_TOKEN\"");
  begin_killing();

  api("POST", "issues", {{"title", "Add a cart"}, {"body", "WITH_A_TOTAL"}, {"labels", {label}}});
  await_requests(1);
  const std::string first = head(2);
  const std::string branch = get("pulls/2")["head"]["ref"];
  for (const char* check : {"a", "b"}) report(first, check, "success");
  report(tip(), "flaky", "failure");
  report(first, "flaky", "failure");
  report(first, "lint", "failure");
  await_push(2, first);

  const std::string theirs = bo_pushes(branch, {{"theirs.txt", "1\n"}});
  await([&] { return head(2) == theirs; }, "bo's commit");
  api("POST", "issues/2/comments", {{"body", "A_STRANGER_SAYS"}}, "eve");
  const Json remark{{"path", "card1.py"}, {"new_position", 2}, {"body", "NAME_THIS"}};
  api("POST", "pulls/2/reviews", {{"event", "COMMENT"}, {"comments", {remark}}}, "bo");
  const std::string third = await_push(2, theirs);

  bo_pushes("trunk", {{"ci.py", "CI = 2\n"}});
  const std::string last = await_push(2, third);
  BOOST_TEST(get("pulls/2")["merged"] == false);
  api("POST", "pulls/2/reviews", {{"event", "APPROVED"}, {"body", "Good."}}, "bo");
  await([&] { return has(get("issues/1/comments").dump(), "is done"); }, "the card's end");
  end_killing();

  BOOST_TEST(kills > 50);
  BOOST_TEST(json({"card", "list", "--all"}).size() == 1U);
  BOOST_TEST(get("issues/1")["state"] == "closed");
  BOOST_TEST(get("issues/1/comments").size() == 1U);
  BOOST_TEST(has(get("issues/1/comments").dump(), "/pulls/2"));
  BOOST_TEST_REQUIRE(calls("executor").size() == 4U);
  BOOST_TEST(!calls("executor").at(1).environment.contains("GITEA_TOKEN"));
  BOOST_TEST(has(prompt(1), "WITH_A_TOTAL"));
  BOOST_TEST((has(prompt(2), "lint SAYS failure") && !has(prompt(2), "flaky SAYS")));
  BOOST_TEST((has(prompt(3), "`card1.py:2`") && !has(prompt(3), "A_STRANGER_SAYS")));
  BOOST_TEST(has(prompt(4), "conflict markers in ci.py"));
  BOOST_TEST(
      git({"log", "--first-parent", "--format=%s", "trunk.." + last}) ==
      "Follow up: Add a cart\nFollow up: Add a cart\nChange files\nMend the lint\nAdd a cart");
  const Json reply = get("pulls/2/reviews?page=1").at(1);
  const Json replies = get(fmt::format("pulls/2/reviews/{}/comments", reply["id"].dump()));
  BOOST_TEST((replies.size() == 1U && replies[0]["position"] == 2));
  BOOST_TEST(has(replies.dump(), "NAMED_IT"));
  BOOST_TEST(get("pulls/2/reviews?page=2").size() == 1U);
  BOOST_TEST(has(get("pulls/2")["body"].get<std::string>(), short_commit(last)));
  BOOST_TEST(delivered()["approved"] == last);
}

BOOST_AUTO_TEST_CASE(a_fork_is_pushed_to_and_a_commit_that_comes_during_a_round_is_kept) {
  fork_as("eve");
  script("executor", {"work && review", "hold && echo 'B = 1' >b.py && review"});
  begin({{"push_remote", "fork"}});
  const std::string id = launch();
  await_requests(1);
  BOOST_TEST(get("pulls/1")["head"]["repo"]["owner"]["login"] == "eve");
  const std::string branch = get("pulls/1")["head"]["ref"];

  api("POST", "issues/1/comments", {{"body", "ADD_B"}}, "bo");
  await_hold();
  const std::string files = head(1) + "^{tree}";
  const std::string theirs = git({"commit-tree", "-m", "Meanwhile", "-p", head(1), files});
  git({"push", "--quiet", "fork", theirs + ":refs/heads/" + branch});
  release();

  await([&] { return !events("round.answered").empty(); }, "the round's end");
  BOOST_TEST(git({"rev-parse", "fork/" + branch + "^"}) == theirs);
  BOOST_TEST(calls("executor").size() == 2U);
  BOOST_TEST(get("issues/1/comments").size() == 2U);

  git({"push", "--quiet", "fork", ":" + branch});
  await([&] { return card(id)["resolution"] == "rejected"; }, "the deleted branch");
}

BOOST_AUTO_TEST_CASE(a_stacked_pull_request_is_retargeted_when_the_one_below_is_merged) {
  begin();
  const std::string below = launch({"--delivery", "branch"});
  const std::string branch = wait_done(below)["branch"];
  ctl({"branch", "pr", below});
  const std::string above = file_card("Add more", {"--blocked-by", below, "--skip-plan-approval",
                                                   "--skip-human-review", "--stage", "prepare"});
  await_requests(2);
  BOOST_TEST(get("pulls/2")["base"]["ref"] == branch);

  api("POST", "pulls/1/merge", {{"Do", "squash"}});

  await([&] { return card(above)["pull_request"]["target"] == "trunk"; }, "the new base");
}

BOOST_AUTO_TEST_CASE(an_issue_is_followed_as_far_as_writers_stand_behind_it) {
  api("POST", "issues", {{"title", "Not for Grid"}});
  begin({{"intake", {{"label", "grid"}}}});
  const Json label = api("POST", "labels", {{"name", "grid"}, {"color", "#00aa00"}})["id"];
  api("POST", "issues", {{"title", "Add a cart"}, {"body", "## Tasks\n- [ ] AS_LABELLED"}}, "eve");
  api("POST", "issues/2/labels", {{"labels", {label}}}, "bo");
  await([&] { return !get("issues/2/comments").empty(); }, "the card");
  BOOST_TEST((card("1")["stage"] == "inbox" && card("1")["tasks_total"] == 0));
  const auto shows = [&](const char* text) { return has(card("1")["body"].dump(), text); };

  api("PATCH", "issues/2", {{"title", "Add a till"}, {"body", "EDITED"}}, "eve");
  api("POST", "issues/2/comments", {{"body", "EVE_SAYS"}}, "eve");
  api("POST", "issues/2/comments", {{"body", "BO_SAYS"}}, "bo");
  await([&] { return shows("BO_SAYS"); }, "the comment");
  BOOST_TEST((shows("AS_LABELLED") && !shows("EVE_SAYS")));

  api("DELETE", "issues/2/labels", {}, "bo");
  api("POST", "issues/2/labels", {{"labels", {label}}}, "bo");
  api("POST", "issues/2/comments", {{"body", "That is better."}}, "bo");
  await([&] { return shows("EDITED"); }, "the edit");
  BOOST_TEST(card("1")["title"] == "Add a till");

  api("PATCH", "issues/2", {{"state", "closed"}}, "bo");
  await([&] { return card("1")["resolution"] == "dropped"; }, "the closing");
  BOOST_TEST(json({"card", "list", "--all"}).size() == 1U);

  environment["GITEA_TOKEN"] = std::string(40, '0');
  ctl({"init"});
  await([&] { return has(warnings(), "GITEA_TOKEN"); }, "word of the bad token");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
