// What a mission shows to someone who is not watching: the files in .grid/, and notifications.

#include "tests/harness/proved.hpp"
#include "tests/views/webhook.hpp"

namespace grid::test {
namespace {

constexpr int at_checkpoint = 4;
constexpr const char* asks = "block 'ask: {kind: human-action, question: Log in <b>now</b>}'";

class Viewer : public Workspace {
 public:
  fs::path grid() const { return root() / ".grid"; }
  fs::path views_of(const Json& card) const {
    return grid() / "daemon" / card.at("mission").at("id").get<std::string>();
  }

  /// Has the executor ask once, and then do its work.
  void start_asking(const Json& patch = Json::object()) {
    start(patch);
    script("executor", {asks, "work && review"});
  }

  void answer_and_finish() const {
    ctl({"answer", "1", "Done, as Ada"});
    wait_done("1");
  }

  /// Puts a program on the PATH that notes its arguments in $T/NAME.
  void install(const std::string& name) {
    const fs::path program = stage() / "bin" / name;
    write_file(program, "#!/bin/sh\nprintf '%s\\n' \"$@\" >>'" + (stage() / name).string() + "'\n");
    fs::permissions(program, fs::perms::owner_all);
    environment["PATH"] = program.parent_path().string() + ":" + environment["PATH"];
  }
};

boost::test_tools::predicate_result comes_to_hold(const fs::path& file, std::string_view part) {
  const auto holds = [&] { return has(read_file(file).value_or("no " + file.string()), part); };
  eventually([&] { return static_cast<bool>(holds()); });
  return holds();
}

Json calling(const Webhook& hook) {
  return {{"daemon", {{"notifications", {{"webhook", hook.url()}}}}}};
}

std::string kinds_of(const std::vector<Json>& posts) {
  Words kinds;
  for (const Json& post : posts) kinds.push_back(post.at("notification"));
  return join(kinds, " ");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(views, Viewer)

BOOST_AUTO_TEST_CASE(the_views_follow_a_mission_from_its_question_to_its_end) {
  start();
  script("executor",
         {std::string("gridctl note 'Prices are in cents' >&2; ") + asks, "work && review"});
  const fs::path folder = views_of(run(at_checkpoint, {"--handoff"}));
  BOOST_TEST(has(content_of(folder / "ATTENTION_NEEDED"), "Log in"));
  const std::string handoff = content_of(folder / "HANDOFF.md");
  BOOST_TEST(has(handoff, "## Blocked\n- Card 1 (human-action)"));
  BOOST_TEST(comes_to_hold(grid() / "CHECKPOINT.md", "Log in"));
  BOOST_TEST(comes_to_hold(grid() / "SCRATCHPAD.md", "Prices are in cents"));

  answer_and_finish();
  BOOST_TEST(comes_to_hold(grid() / "STATE.md", "Status: complete"));
  BOOST_TEST(!is_there(grid() / "CHECKPOINT.md"));
  BOOST_TEST(!is_there(folder / "ATTENTION_NEEDED"));
  BOOST_TEST(content_of(folder / "task.txt") == "implement search\n");
  BOOST_TEST(has(content_of(folder / "PLAN.md"), "Write it"));
  BOOST_TEST(has(content_of(folder / "SUMMARY.md"), "Added a module."));
  BOOST_TEST(has(content_of(folder / "VERIFICATION.md"), "Status: CLEAR"));
  BOOST_TEST(has(content_of(folder / "output.log"), "Executor finished"));
  BOOST_TEST(Json::parse(content_of(folder / "checkpoint.json"))["progress"]["percent"] == 100);
  BOOST_TEST(Json::parse(content_of(folder / "heartbeat.json"))["runs"].empty());
  BOOST_TEST(Json::parse(content_of(grid() / "budget.json"))["missions"][0]["spent_usd"].is_null());

  Seq last = 0;
  const std::string audit = content_of(folder / "audit.log");
  for (const std::string_view line : lines_of(audit)) {
    const Seq seq = Json::parse(line).at("seq");
    BOOST_TEST_REQUIRE(seq > std::exchange(last, seq));
  }
  BOOST_TEST(content_of(folder / "HANDOFF.md") == handoff);
  Words later;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().filename().string().starts_with("HANDOFF-")) later.push_back(content_of(file));
  }
  BOOST_TEST_REQUIRE(later.size() == 1U);
  BOOST_TEST(has(later[0], "Done, as Ada"));
  BOOST_TEST(git({"status", "--porcelain"}) == "");
}

BOOST_AUTO_TEST_CASE(risks_reach_the_handoff_under_a_heading_with_a_colon) {
  start();
  script("executor", {"work; review | sed 's/^### Risks/&:/; s/^None.$/It may round down./'"});
  const fs::path folder = views_of(run(0, {"--handoff"}));
  BOOST_TEST(has(content_of(folder / "HANDOFF.md"), "## Risks\n- It may round down.\n"));
}

BOOST_AUTO_TEST_CASE(each_summary_has_the_evidence_and_the_finding_that_was_dropped) {
  start_with_proved_work(*this);
  script("reviewer", {"block 'findings: [{severity: major, title: It rounds down}]'"});
  const fs::path folder = views_of(run(at_checkpoint, {"--handoff", "--review", "on"}));
  const char* evidence = "1 new test fails without this change";
  BOOST_TEST(has(content_of(folder / "HANDOFF.md"), evidence));
  BOOST_TEST(has(content_of(folder / "HANDOFF.md"), "major, still to be fixed: It rounds down"));
  BOOST_TEST(has(card("1")["body"].get<std::string>(), "Fix: It rounds down"));

  ctl({"approve", "1", "--finding", "1=drop"});
  const std::string last_lines = ctl({"wait", "1"});
  BOOST_TEST(comes_to_hold(folder / "SUMMARY.md", "major, dropped: It rounds down"));
  for (const std::string& text : {last_lines, content_of(folder / "SUMMARY.md")}) {
    for (const char* part : {evidence, "test_tax", "major, dropped: It rounds down"})
      BOOST_TEST(has(text, part));
  }
  BOOST_TEST(has(content_of(folder / "VERIFICATION.md"), "Mutants that the proving tests missed"));
  BOOST_TEST(has(ctl({"why", "1"}), evidence));
}

BOOST_AUTO_TEST_CASE(a_card_that_is_no_mission_has_no_views_but_a_learning_has) {
  start();
  wait_done(
      file_card("Add a cart", {"--stage=prepare", "--skip-plan-approval", "--skip-human-review"}));
  ctl({"learnings", "add", "Prices are in cents"});
  BOOST_TEST(comes_to_hold(grid() / "LEARNINGS.md", "Prices are in cents"));
  BOOST_TEST(!is_there(grid() / "STATE.md"));
  BOOST_TEST(!is_there(grid() / "daemon"));
}

BOOST_AUTO_TEST_CASE(a_debuggers_hypotheses_are_shown) {
  start();
  script("debugger", {"block 'hypothesis: {claim: It rounds early, test: Ran it, evidence: A cent, "
                      "result: confirmed}'"});
  ctl({"debug", "totals are off"}, at_checkpoint);
  BOOST_TEST(comes_to_hold(grid() / "debug/1-totals-are-off.md", "confirmed\n\nIt rounds early"));
}

BOOST_AUTO_TEST_CASE(files_that_are_not_grids_stay_as_they_are) {
  commit({{".grid/STATE.md", "tracked"}, {"out/task.txt", "tracked"}});
  write(".grid/SCRATCHPAD.md", "mine");
  write_file(beside("elsewhere/keep"), "mine");
  fs::create_symlink(beside("elsewhere/keep"), grid() / "budget.json");
  fs::create_symlink(beside("elsewhere"), grid() / "daemon");
  start();
  run(0, {"--handoff"});
  run(0, {"--handoff", "--output-dir", "out"});

  BOOST_TEST(content_of(grid() / "STATE.md") == "tracked");
  BOOST_TEST(content_of(grid() / "SCRATCHPAD.md") == "mine");
  BOOST_TEST(content_of(beside("elsewhere/keep")) == "mine");
  BOOST_TEST(std::distance(fs::directory_iterator(beside("elsewhere")), {}) == 1);
  BOOST_TEST(has(content_of(root() / "out/HANDOFF.md"), "Landed on trunk"));
  BOOST_TEST(has(Json(events("warning.raised")).dump(), "task.txt"));
  BOOST_TEST(git({"status", "--porcelain"}) == "");

  ctl({"daemon", "clean", "--all"});
  BOOST_TEST(std::distance(fs::directory_iterator(root() / "out"), {}) == 1);
  BOOST_TEST(content_of(root() / "out/task.txt") == "tracked");
}

BOOST_AUTO_TEST_CASE(a_new_daemon_catches_up_but_brings_back_nothing_that_was_cleaned) {
  start();
  const fs::path finished = views_of(run());
  BOOST_TEST(json({"daemon", "clean"})["missions"].empty());
  BOOST_TEST(json({"daemon", "clean", "--all", "--dry-run"})["missions"].size() == 1U);
  BOOST_TEST(is_there(finished));
  const std::size_t logged = events().size();
  BOOST_TEST(json({"daemon", "clean", "--all"})["missions"].size() == 1U);
  BOOST_TEST(events().size() == logged);

  const std::string cursor = content_of(folder() / "daemon/views.cursor");
  script("executor", {asks});
  const fs::path waiting = views_of(run(at_checkpoint));
  kill_daemon();
  // As if it had died before it wrote anything.
  fs::remove_all(waiting);
  write_file(folder() / "daemon/views.cursor", cursor);
  ctl({"server", "start"});
  BOOST_TEST(comes_to_hold(waiting / "ATTENTION_NEEDED", "Log in"));
  BOOST_TEST(!is_there(finished));
}

BOOST_AUTO_TEST_CASE(clean_removes_a_worktree_that_could_not_go_before) {
  start();
  script("executor", {"git worktree lock \"$PWD\"; work && review"});
  const std::string worktree = run()["worktree"];
  BOOST_TEST(json({"daemon", "clean"})["worktrees"].empty());
  git({"worktree", "unlock", worktree});
  BOOST_TEST(json({"daemon", "clean"})["worktrees"] == Json::array({worktree}));
  BOOST_TEST(!is_there(worktree));
}

BOOST_AUTO_TEST_CASE(erased_text_leaves_every_view) {
  start();
  script("executor", {"block 'ask: {kind: human-action, question: Is hunter2hunter2 right}'",
                      "work && review"});
  const fs::path folder = views_of(run(at_checkpoint, {"--handoff"}));
  answer_and_finish();
  BOOST_TEST(has(content_of(folder / "HANDOFF.md"), "hunter2"));
  write_file(beside("secret"), "hunter2hunter2");
  ctl({"audit", "redact", "--match-file", beside("secret"), "-m", "A password"});
  for (const auto& file : fs::recursive_directory_iterator(grid())) {
    if (file.is_regular_file()) BOOST_TEST(!has(content_of(file), "hunter2"), file.path());
  }
  BOOST_TEST(has(content_of(folder / "audit.log"), "[erased]"));
}

BOOST_AUTO_TEST_CASE(a_webhook_is_retried_and_told_only_what_was_asked_for) {
  const Webhook hook({503, 200});
  start_asking(calling(hook));
  run(at_checkpoint);
  answer_and_finish();
  const std::vector<Json> posts = hook.await_posts(3);
  BOOST_TEST(kinds_of(posts) == "checkpoint checkpoint complete");
  BOOST_TEST(posts[0]["seq"] == events("checkpoint.opened").at(0)["seq"]);
  BOOST_TEST(has(posts[0]["message"].get<std::string>(), "Log in"));
  BOOST_TEST(events("warning.raised").empty());
}

BOOST_AUTO_TEST_CASE(a_firing_that_is_skipped_is_told_with_its_reason) {
  const Webhook hook({200});
  start(calling(hook));
  const std::string blocker = file_card("Add a cart");
  ctl({"card", "fire", file_card("Tidy up", {"--cadence", "month", "--blocked-by", blocker})});
  BOOST_TEST(has(hook.await_posts(1).at(0)["message"].get<std::string>(), "it is blocked by 1"));
}

BOOST_AUTO_TEST_CASE(a_dead_webhook_is_told_of_once_and_without_its_address) {
  const Webhook hook({500});
  start_asking(calling(hook));
  run(at_checkpoint);
  answer_and_finish();
  BOOST_TEST(kinds_of(hook.await_posts(5)) ==
             "checkpoint checkpoint checkpoint checkpoint complete");
  BOOST_TEST_REQUIRE(events("warning.raised").size() == 1U);
  BOOST_TEST(has(events("warning.raised")[0].dump(), "status 500"));
  BOOST_TEST(!has(ctl({"log", "--json"}), "SECRET"));
}

BOOST_AUTO_TEST_CASE(slack_is_asked_the_question_through_the_proxy) {
  const Webhook proxy({200});
  environment["http_proxy"] = "http://bob:dummy@" + proxy.address();
  const Json webhook{{"webhook", "http://hooks.invalid/a%20b?c"}, {"webhook_kind", "slack"}};
  start({{"daemon", {{"notifications", webhook}}}});
  script("executor", {"block 'ask: {question: Which <db>, options: [SQLite, Postgres], "
                      "class: architectural}'"});
  run(at_checkpoint);
  const Webhook::Request request = proxy.await_requests(1).at(0);
  BOOST_TEST(has(request.head, "POST http://hooks.invalid/a%20b?c "));
  BOOST_TEST(has(request.head, "Proxy-Authorization: Basic Ym9iOmR1bW15\r\n"));
  BOOST_TEST(has(Json::parse(request.body).at("text").get<std::string>(),
                 "Which &lt;db&gt;\n• SQLite\n• Postgres\n\ngridctl answer 1 TEXT"));
}

BOOST_AUTO_TEST_CASE(
    notifications_wait_out_a_retry_after_but_not_for_the_desktop_or_a_new_address) {
  install("notify-send");
  install("canberra-gtk-play");
  environment["WAYLAND_DISPLAY"] = stage() / "no-display";
  const Webhook busy({429}, {.retry_after = "3600"});
  start_asking(calling(busy));
  run(at_checkpoint);
  busy.await_posts(1);
  answer_and_finish();
  BOOST_TEST(comes_to_hold(stage() / "notify-send", "Card 1 is done"));

  const Webhook other({200});
  Json settings = calling(other);
  settings["daemon"]["notifications"]["webhook_kind"] = "ntfy";
  configure(settings);
  run(at_checkpoint);
  const std::vector<Webhook::Request> requests = other.await_requests(3);
  BOOST_TEST(busy.await_posts(1).size() == 1U);
  // The first has been answered since.
  BOOST_TEST(requests[0].body.ends_with("Log in <b>now</b>\n\ngridctl card show 1"));
  BOOST_TEST(has(requests[2].body, "gridctl approve 2"));
}

BOOST_AUTO_TEST_CASE(a_redirect_is_not_followed) {
  const Webhook hook({307, 200});
  start(calling(hook));
  run();
  BOOST_TEST_REQUIRE(eventually([&] { return !events("warning.raised").empty(); }));
  BOOST_TEST(hook.await_posts(1).size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_notification_outlives_the_daemon_but_old_ones_stay_old) {
  const Webhook hook({200, Webhook::never, 200});
  start_asking(calling(hook));
  run(at_checkpoint);
  answer_and_finish();
  hook.await_posts(2);
  kill_daemon();
  ctl({"server", "start"});
  const std::vector<Json> posts = hook.await_posts(3);
  BOOST_TEST(kinds_of(posts) == "checkpoint complete complete");
  BOOST_TEST(posts[1] == posts[2]);
}

BOOST_AUTO_TEST_CASE(only_a_desktop_session_gets_a_pop_up_and_a_sound) {
  install("notify-send");
  install("canberra-gtk-play");
  const Webhook hook({200});
  start_asking(calling(hook));
  run(at_checkpoint);
  hook.await_posts(1);
  BOOST_TEST(!is_there(stage() / "notify-send"));

  ctl({"server", "stop"});
  environment["WAYLAND_DISPLAY"] = stage() / "no-display";
  script("executor", {asks});
  ctl({"answer", "1", "Not yet"});
  BOOST_TEST(comes_to_hold(stage() / "notify-send", "--\nCard 1 needs you: "));
  BOOST_TEST(comes_to_hold(stage() / "notify-send", "Log in &lt;b&gt;now"));
  BOOST_TEST(comes_to_hold(stage() / "canberra-gtk-play", "message"));
}

BOOST_AUTO_TEST_CASE(a_masterplan_speaks_for_its_subcards) {
  const Webhook hook({200});
  Json settings = calling(hook);
  settings["daemon"]["notify_on"]["start"] = true;
  start(settings);
  script("planner", {"plan 'subcards: [{key: a, title: Store, tasks: [Keep it]},' "
                     "'  {key: b, title: Cart, tasks: [Fill it], blocked_by: [a]}]'"});
  const fs::path folder = views_of(run(0, {"--route=pipeline"}));
  BOOST_TEST(kinds_of(hook.await_posts(2)) == "start complete");
  BOOST_TEST(comes_to_hold(grid() / "STATE.md", "### Wave 2\n\n- [x] Card 3: Cart"));
  BOOST_TEST(comes_to_hold(folder / "cards/3/PLAN.md", "Fill it"));
  BOOST_TEST(has(ctl({"replay", "1"}), "#3 Executor started"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
