// Whole command lines, against a daemon that follows a script.

#include <fcntl.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/app.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "tests/cli/scripted_daemon.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

constexpr auto crash = std::nullopt;

const CardView working{.id = 7, .title = "Add a cart", .stage = Stage::doing};
const CardView done{
    .id = 7, .stage = Stage::closed, .resolution = Resolution::done, .settled = true};

Reply page_with(const CardView& card, Seq after = 0) {
  return {LogPage{.after = after, .card = card}};
}

struct Shell {
  Shell() {
    ::setenv("GRID_HOME", scratch.path().c_str(), 1);
    ::setenv("GRID_WORKSPACE", "default", 1);
  }

  int run(const std::vector<std::string>& words) {
    const Fd output = must(open_file(scratch / "out", O_WRONLY | O_CREAT | O_TRUNC));
    const Fd errors = must(open_file(scratch / "err", O_WRONLY | O_CREAT | O_TRUNC));
    cli::Console console(output.get(), errors.get());
    return static_cast<int>(cli::run_gridctl(words, console));
  }

  int run(const std::vector<std::string>& words, ScriptedDaemon::Script script) {
    const ScriptedDaemon daemon(must(Home::from_environment()), std::move(script));
    const int status = run(words);
    requests = daemon.requests();
    return status;
  }

  std::string out() const { return content_of(scratch / "out"); }
  std::string err() const { return content_of(scratch / "err"); }
  nlohmann::json json() const { return nlohmann::json::parse(out()); }
  const LogRequest& poll(std::size_t index) const {
    return requests.at(index).ask.get<LogRequest>();
  }

  Scratch scratch;
  std::vector<Request> requests;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(commands, Shell)

BOOST_AUTO_TEST_CASE(a_daemon_of_an_older_protocol_is_stopped_once) {
  const Reply outdated{failed("daemon_outdated", "the daemon is an older Grid").value()};
  const Reply status{ServerStatus{.running = true, .pid = 0x7FFFFFFF}};  // No process has it.
  BOOST_TEST(run({"card", "show", "7"}, {outdated, status, status, Reply{working}}) == 0);
  BOOST_TEST(!requests.at(2).ask.get<ServerStopRequest>().stop_runs);
  BOOST_TEST(has(out(), "Add a cart"));
  BOOST_TEST(run({"card", "show", "7"}, {outdated, status, status, outdated}) == 1);
  BOOST_TEST(requests.size() == 4);
}

BOOST_AUTO_TEST_CASE(a_request_carries_the_shell_but_none_of_its_secrets) {
  ::setenv("SOME_API_KEY", "secret", 1);
  BOOST_TEST(run({"card", "new", "Add a cart", "--project=shop", "--json"}, {Reply{working}}) == 0);
  BOOST_TEST(json()["id"] == 7);
  const Request& request = requests.at(0);
  BOOST_TEST(request.project == "shop");
  BOOST_TEST(request.folder == fs::current_path().string());
  BOOST_TEST(contains(request.variables, Variable{"GRID_WORKSPACE", "default"}));
  BOOST_TEST(!contains(request.variables, Variable{"SOME_API_KEY", "secret"}));
}

BOOST_AUTO_TEST_CASE(a_lost_reply_is_asked_for_again_under_the_same_id_but_not_for_ever) {
  BOOST_TEST(run({"approve", "7"}, {crash, crash, Reply{working}}) == 0);
  BOOST_TEST(requests.size() == 3U);
  BOOST_TEST((requests.front() == requests.back()));

  BOOST_TEST(run({"approve", "7", "--json"}, {}) == 1);
  BOOST_TEST(json()["error"]["code"] == "daemon_lost");
}

BOOST_AUTO_TEST_CASE(errors_set_the_exit_status) {
  const std::vector<std::pair<ErrorKind, int>> exits = {
      {ErrorKind::failed, 1},  {ErrorKind::storage, 1}, {ErrorKind::usage, 2},
      {ErrorKind::refused, 3}, {ErrorKind::damaged, 5}, {ErrorKind::timeout, 6}};
  for (const auto& [kind, status] : exits) {
    BOOST_TEST(run({"approve", "7"}, {Reply{Error{kind, "code", "no", "try this"}}}) == status);
    BOOST_TEST(err() == "error: no\n  try this\n");
  }
  BOOST_TEST(run({"stauts", "--json"}) == 2);
  BOOST_TEST(json()["error"]["hint"] == "did you mean status?");
}

BOOST_AUTO_TEST_CASE(flags_that_would_do_nothing_are_refused) {
  BOOST_TEST(run({"run", "x", "--detach", "--timeout", "5"}) == 2);
  BOOST_TEST(run({"log", "--output", "5", "--follow"}) == 2);
  BOOST_TEST(run({"card", "new", "x", "--body", "a", "--body-file", "-"}) == 2);
  BOOST_TEST(run({"card", "edit", "7"}) == 2);
  for (const char* flags : {"--check --step", "--with=a=b --break=run", "--step --json",
                            "--checkout=then", "--until=5 --checkout=then --trace=file"}) {
    std::vector<std::string> words = {"replay", "7"};
    for (const std::string_view flag : split(flags, ' ')) words.emplace_back(flag);
    BOOST_TEST(run(words) == 2, flags);
  }
  BOOST_TEST(run({"replay"}) == 2);
  BOOST_TEST(run({"audit", "verify", "--key", "grid.pem"}) == 2);
  BOOST_TEST(run({"audit", "export", "--format", "csv", "--json"}) == 2);
  BOOST_TEST(run({"audit", "redact", "-m", "why"}) == 2);
  BOOST_TEST(run({"audit", "redact", "5", "--match-file", "secret", "-m", "why"}) == 2);
  BOOST_TEST(!is_there(scratch / "default"));
}

BOOST_AUTO_TEST_CASE(a_switch_that_is_turned_off_conflicts_with_nothing) {
  BOOST_TEST(run({"card", "new", "x", "--idea=false", "--stage=prepare"}, {Reply{working}}) == 0);
  BOOST_TEST(requests.at(0).ask.get<NewCardRequest>().start);
  BOOST_TEST(run({"log", "--output=5", "--follow=false"}, {Reply{Output{"text"}}}) == 0);
  BOOST_TEST(run({"card", "new", "x", "--body=false", "--body-file=-"}) == 2);
}

BOOST_AUTO_TEST_CASE(a_waiting_refinement_takes_an_answer_although_it_is_no_mission) {
  CardView refinement = working;
  refinement.waiting = WaitingView{.kind = CheckpointKind::plan};
  const Reply missions{MissionList{{{.head = {.card = refinement}}}}};
  BOOST_TEST(run({"daemon", "resume", "approved"}, {missions, Reply{working}}) == 0);
  BOOST_TEST((requests.at(1).ask.get<RespondRequest>() == RespondRequest{"7", "approved"}));
}

BOOST_AUTO_TEST_CASE(a_mission_in_the_past_is_measured_against_that_moment) {
  using namespace std::chrono_literals;
  MissionView mission{.head = {.card = working}};
  mission.head.card.running = true;
  mission.started = Time{1h};
  mission.last_heartbeat = Time{1h + 4min + 30s};
  mission.as_of = Time{1h + 5min};
  const Reply missions{MissionList{{mission}}};
  BOOST_TEST(run({"daemon", "status", "--at=9"}, {missions}) == 0);
  for (const char* part : {"Runtime 5m ", "Heartbeat 30s ago"})
    BOOST_TEST(has(one_line(out()), part));
  BOOST_TEST(run({"daemon", "list", "--at=9"}, {missions}) == 0);
  BOOST_TEST(has(out(), " 5m"));
}

BOOST_AUTO_TEST_CASE(starting_a_card_leaves_the_stage_to_the_daemon) {
  BOOST_TEST(run({"card", "start", "add-a"}, {Reply{working}}) == 0);
  BOOST_TEST(requests.at(0).ask.get<StartRequest>().ref == "add-a");
}

BOOST_AUTO_TEST_CASE(a_masterplans_changes_start_at_its_own_filing) {
  const LogPage filings{.records = {{.seq = 3, .card = 2, .event = CardFiled{}},
                                    {.seq = 9, .card = 7, .event = CardFiled{}}},
                        .card = working};
  BOOST_TEST(run({"card", "history", "7", "--diff=.."},
                 {Reply{filings}, Reply{working}, Reply{working}}) == 0);
  BOOST_TEST((requests.at(1).at == Moment{.seq = 9}));
}

BOOST_AUTO_TEST_CASE(an_error_is_not_also_a_warning) {
  const Reply reply{Error{.message = "line 3 is bad"}, {"line 3 is bad; the last good stay"}};
  BOOST_TEST(run({"config", "list"}, {reply}) == 1);
  BOOST_TEST(err() == "error: line 3 is bad\n");
}

BOOST_AUTO_TEST_CASE(an_edit_tells_what_is_cleared_from_what_is_left_alone) {
  BOOST_TEST(run({"card", "edit", "7", "--blocked-by=", "--cadence-at=None", "--reset=pins",
                  "--project=blog"},
                 {Reply{working}}) == 0);
  const EditCardRequest wanted{
      .ref = "7",
      .changes = {.resets = {Override::pins}, .schedule = {.cadence_at = ""}},
      .links = {.blocked_by = ""},
      .project = "blog"};
  BOOST_TEST((requests.at(0).ask.get<EditCardRequest>() == wanted));
}

BOOST_AUTO_TEST_CASE(bad_attachments_choices_and_counts_never_reach_a_daemon) {
  const fs::path huge = scratch / "huge.bin";
  write_file(huge, "");
  fs::resize_file(huge, limits::attachment_bytes + 1);
  BOOST_TEST(run({"card", "new", "x", "--attach", huge}) == 2);
  BOOST_TEST(has(err(), "25 MiB"));
  BOOST_TEST(run({"card", "new", "x", "--attach", scratch.path()}) == 2);
  BOOST_TEST(run({"card", "new", "x", "--attach", scratch / "absent"}) == 2);
  for (const char* choice : {"fix", "0=fix", "1=soon", "1=fix=drop"}) {
    BOOST_TEST(run({"approve", "7", "--finding", choice}) == 2, choice);
  }
  BOOST_TEST(run({"cron", "next", "* * * * *", "--count=0"}) == 2);
  BOOST_TEST(run({"cron", "next", "* * * * *", "--from=57"}) == 2);
  BOOST_TEST(!is_there(scratch / "default"));
}

BOOST_AUTO_TEST_CASE(branch_switch_prints_only_the_path) {
  const Reply reply{BranchList{{{.card = 7, .worktree = "/a b/c"}}}, {"a warning"}};
  BOOST_TEST(run({"branch", "switch", "7"}, {reply}) == 0);
  BOOST_TEST(out() == "/a b/c\n");
}

BOOST_AUTO_TEST_CASE(an_export_that_is_cut_off_leaves_the_old_file_and_no_draft) {
  const fs::path file = scratch / "exports/audit.csv";
  write_file(file, "the old one");
  BOOST_TEST(run({"audit", "export", "-o", file}, {crash, Reply{Exported{}}}) == 1);
  BOOST_TEST_REQUIRE(requests.size() == 1U);
  BOOST_TEST(requests[0].ask.get<ExportRequest>().format == ExportFormat::csv);
  BOOST_TEST(content_of(file) == "the old one");
  BOOST_TEST(std::distance(fs::directory_iterator(file.parent_path()), {}) == 1);
}

BOOST_AUTO_TEST_CASE(a_divergence_is_damage_unless_it_was_asked_for) {
  const Record recorded{.seq = 9, .event = NoteAdded{{.quote = Blob{"id"}}}};
  const Reply differs{CheckResult{
      .divergence = Divergence{.seq = 9, .recorded = recorded, .quotations = {{"id", "a note"}}}}};
  BOOST_TEST(run({"replay", "--check", "--json"}, {differs}) == 5);
  BOOST_TEST(json()["divergence"]["recorded"]["data"]["note"] == "a note");
  BOOST_TEST(json()["divergence"]["replayed"].is_null());
  BOOST_TEST(run({"replay", "--with", "max_agents=1"}, {differs}) == 0);
  BOOST_TEST(has(out(), "a note"));
}

BOOST_AUTO_TEST_CASE(the_doctor_exits_by_the_worst_finding) {
  const auto finding = [](Health health) {
    return Reply{Checkup{{{"disk", health}, {"git", Health::ok}}}};
  };
  BOOST_TEST(run({"doctor"}, {finding(Health::warning)}) == 0);
  BOOST_TEST(run({"doctor"}, {finding(Health::failed)}) == 1);
  const Reply unopened{Error{ErrorKind::damaged, "damaged", "event 9 is gone", "repair it"}};
  BOOST_TEST(run({"doctor", "--json"}, {unopened}) == 5);
  BOOST_TEST(json()["checks"][0]["hint"] == "repair it");
}

BOOST_AUTO_TEST_CASE(a_timeline_folds_heartbeats_and_adds_up_time_and_money) {
  using namespace std::chrono_literals;
  const Timeline timeline{
      .card = done,
      .frames = {{.records = {{.seq = 50, .event = StopRequested{}}}, .heartbeats = 40}},
      .spans = {{.name = "executor", .took = 2min, .cost_usd = Money{250'000}},
                {.kind = SpanKind::person, .name = "review", .took = 1min},
                {.name = "executor", .took = 1min}}};
  BOOST_TEST(run({"replay", "7"}, {Reply{timeline}}) == 0);
  for (const char* part :
       {"40 heartbeats", "Executor, 2 runs 3m 75%", "2 runs 4m $0.25 + unknown"}) {
    BOOST_TEST(has(one_line(out()), part));
  }
}

BOOST_AUTO_TEST_CASE(a_wait_for_a_card_in_inbox_ends_with_the_way_to_start_it) {
  BOOST_TEST(run({"wait", "7", "--timeout=0"}, {page_with({.id = 7})}) == 6);
  BOOST_TEST((has(err(), "has not started") && has(err(), "gridctl card start 7")));
}

BOOST_AUTO_TEST_CASE(the_board_as_json_does_not_ask_for_ideas) {
  BOOST_TEST(run({"status", "--json"}, {Reply{CardList{}}, Reply{CardList{}}}) == 0);
  BOOST_TEST(requests.at(1).ask.get<ListRequest>().to_land);
}

BOOST_AUTO_TEST_CASE(a_report_of_spending_names_its_period) {
  BudgetView view{.since = Time{std::chrono::days(400)}};
  for (view.total.runs = 0; view.total.runs < 2; ++view.total.runs) {
    BOOST_TEST(run({"budget", "report", "--since", "2h ago"}, {Reply{view}}) == 0);
    BOOST_TEST(has(out(), "since " + local_time(view.since)));
  }
}

BOOST_AUTO_TEST_CASE(wait_outlasts_any_number_of_crashes_and_keeps_its_place) {
  ScriptedDaemon::Script script;
  for (Seq seq = 1; seq <= 20; ++seq) script.insert(script.end(), {page_with(working, seq), crash});
  script.emplace_back(page_with(done));
  BOOST_TEST(run({"wait", "add-a"}, script) == 0);
  BOOST_TEST((poll(0) == LogRequest{.ref = "add-a", .from_now = true}));
  BOOST_TEST(poll(1).wait.count() > 0);
  BOOST_TEST((poll(40) == LogRequest{.ref = "7", .after = 20}));
}

BOOST_AUTO_TEST_CASE(wait_says_how_the_card_ended) {
  CardView card = done;
  card.resolution = Resolution::rejected;
  BOOST_TEST(run({"wait", "7"}, {page_with(card)}) == 1);
  card.resolution.reset();
  card.waiting = WaitingView{.kind = CheckpointKind::plan};
  BOOST_TEST(run({"wait", "7", "--json"}, {page_with(card)}) == 4);
  BOOST_TEST(json()["waiting"]["kind"] == "plan");
  BOOST_TEST(run({"wait", "7", "--timeout", "0", "--json"}, {page_with(working)}) == 6);
  BOOST_TEST(has(json()["error"]["message"].get<std::string>(), "goes on"));
  BOOST_TEST(json()["card"]["id"] == 7);
}

BOOST_AUTO_TEST_CASE(a_follower_leaves_a_stopped_daemon_stopped) {
  const Reply stopping{Error{.code = "daemon_stopping"}};
  BOOST_TEST(run({"log", "--follow"}, {Reply{LogPage{}}, stopping}) == 1);
  BOOST_TEST(requests.size() == 2U);
  BOOST_TEST(has(err(), "the daemon was stopped"));
}

BOOST_AUTO_TEST_CASE(run_briefs_then_feeds_and_keeps_json_clean) {
  const LogPage news{.records = {{.seq = 1, .event = CardMoved{.to = Stage::doing}}}, .more = true};
  const ScriptedDaemon::Script script = {
      Reply{Preview{}},
      Reply{Briefing{.base_ref = "trunk", .delivery_is_open = true}, {"an odd key"}},
      Reply{working, {"an odd key"}}, Reply{news}, page_with(done)};
  BOOST_TEST(run({"run", "add", "a cart"}, script) == 0);
  BOOST_TEST(requests.at(2).ask.get<RunRequest>().goal == "add a cart");
  BOOST_TEST(requests.at(0).id != requests.at(1).id);
  for (const char* part : {"trunk", "\nDoing\n", "✓ Done"}) BOOST_TEST(has(out(), part));
  BOOST_TEST(err() == "warning: an odd key\n");

  BOOST_TEST(run({"run", "add a cart", "--json"}, script) == 0);
  BOOST_TEST(json()["resolution"] == "done");
  BOOST_TEST(has(err(), "trunk"));
}

BOOST_AUTO_TEST_CASE(work_below_its_ux_gate_is_a_failure) {
  CardView judged = done;
  judged.ux_gate = UxView{.threshold = 80, .score = 65, .reasons = "The cart is hard to find."};
  BOOST_TEST(run({"wait", "7"}, {page_with(judged)}) == 1);
  for (const char* part : {"65", "80", "15", "hard to find"}) BOOST_TEST(has(out(), part));
}

BOOST_AUTO_TEST_CASE(stop_returns_once_the_card_has_settled) {
  CardView stopped = working;
  stopped.waiting = WaitingView{.kind = CheckpointKind::stopped};
  stopped.settled = true;
  BOOST_TEST(
      run({"stop", "7", "--json"}, {Reply{working}, page_with(working), page_with(stopped)}) == 0);
  BOOST_TEST(json()["waiting"]["kind"] == "stopped");
}

BOOST_AUTO_TEST_CASE(a_diff_keeps_its_bytes_in_a_pipe) {
  const std::string diff = "+caf\xE9\x1B\r\n\\ no end";
  BOOST_TEST(run({"card", "diff", "7"}, {Reply{Output{diff}}}) == 0);
  BOOST_TEST(out() == diff);
}

BOOST_AUTO_TEST_CASE(a_setting_is_picked_from_the_list) {
  const Reply list{
      SettingList{{{"max_agents", "4", "default"}, {"base_ref", R"("a\"b")", "file"}}}};
  BOOST_TEST(run({"config", "get", "base_ref"}, {list}) == 0);
  BOOST_TEST(out() == "a\"b\n");
  BOOST_TEST(run({"config", "get", "max_agents", "--json"}, {list}) == 0);
  BOOST_TEST(json()["value"] == 4);
  BOOST_TEST(run({"config", "get", "max_agnets"}, {list}) == 2);
  BOOST_TEST(has(err(), "did you mean max_agents?"));
  BOOST_TEST(run({"config", "get", "account"}, {Reply{SettingList{{{"account", "null"}}}}}) == 0);
  BOOST_TEST(out().empty());
}

BOOST_AUTO_TEST_CASE(asking_after_the_daemon_never_starts_it) {
  for (const char* verb : {"status", "stop"}) {
    BOOST_TEST(run({"server", verb, "--json"}) == 0);
    BOOST_TEST(json()["running"] == false);
  }
  BOOST_TEST(!is_there(scratch / "default"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
