// Starting, steering and paying for missions, as a user does it.

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

const char* const cart = "add a shopping cart page";
const char* const profile = "add a user profile page";
const char* const asks_to_log_in = "block 'ask: {kind: human-action, question: Log in first}'";

struct Control : Terminal {
  Json preview(Words arguments) const {
    arguments.emplace_back("--prompt=on");
    return json(arguments);
  }

  /// Its executor has asked for a person. Returns its number.
  std::string waiting_mission(const std::string& goal, const Words& flags = {}) const {
    Words arguments{"run", goal};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return field(json(arguments, at_checkpoint), "id");
  }

  std::string in_background(const std::string& goal = cart) const {
    return field(json({"daemon", goal}), "id");
  }

  std::string status() const { return field(json({"daemon", "status"}), "0/status"); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(launching, Control)

BOOST_AUTO_TEST_CASE(a_preview_changes_nothing_with_or_without_a_daemon) {
  configure({{"review", "max"}});
  BOOST_TEST(field(preview({"run", cart}), "policy/review") == "max");
  BOOST_TEST(field(json({"server", "status"}), "running") == "false");
  BOOST_TEST(!is_there(folder() / "log"));

  ctl({"server", "start"});
  const std::string before = last_seq();
  configure({{"review", "on"}});
  BOOST_TEST(field(preview({"run", cart}), "policy/review") == "on");
  BOOST_TEST(field(preview({"run", cart, "--review=off"}), "policy/review") == "off");
  BOOST_TEST(field(preview({"quick", cart}), "route") == "simple");
  BOOST_TEST(last_seq() == before);
  BOOST_TEST(!is_there(root() / ".grid"));
}

BOOST_AUTO_TEST_CASE(every_flag_reaches_the_policy) {
  start();
  const Json shown =
      preview({"run", cart, "--route=pipeline", "--preset=careful", "--mode=guided", "--skip-scout",
               "--commit=off", "--review=max", "--reasoning=shadow", "--capability-recovery=shadow",
               "--ux-gate=80", "--handoff", "--kanban=manual", "--output-dir=out", "--verbose",
               "--budget=$2.50", "--parallel=2", "--eager", "--as-is"});
  const Json wanted{{"route", "pipeline"},   {"preset", "careful"},
                    {"mode", "guided"},      {"scout", "skip"},
                    {"commit", "off"},       {"review", "max"},
                    {"reasoning", "shadow"}, {"capability_recovery", "shadow"},
                    {"ux_gate", 80},         {"handoff", true},
                    {"kanban", "manual"},    {"output_dir", root() / "out"},
                    {"verbose", true},       {"budget", 2.5},
                    {"parallel", 2},         {"eager", true},
                    {"as_is", true}};
  for (const auto& flag : wanted.items()) {
    BOOST_TEST(shown.at("policy").at(flag.key()) == flag.value(), flag.key());
  }
}

BOOST_AUTO_TEST_CASE(the_next_command_survives_a_shell) {
  start();
  const std::string goal = "add Ada's $(touch $T/ran) page";
  const std::string next = field(preview({"run", goal, "--budget", "7"}), "next_command");
  BOOST_TEST(shell(next).ok());
  BOOST_TEST(field(card("1"), "title") == goal);
  BOOST_TEST(card("1")["mission"]["policy"]["budget"] == 7);
  BOOST_TEST(!is_there(stage() / "ran"));
}

BOOST_AUTO_TEST_CASE(bad_flags_and_slips_start_nothing) {
  start();
  BOOST_TEST(has(turned_down({"run"}), "needs GOAL"));
  BOOST_TEST(has(turned_down({"run", cart, "--route=flwo"}), "flow"));
  BOOST_TEST(has(turned_down({"run", cart, "--ux-gate=101"}), "1 to 100"));
  BOOST_TEST(has(turned_down({"run", cart, "--budget=nan"}), "dollars"));
  BOOST_TEST(has(turned_down({"run", cart, "--handoff", "false"}), "belongs to no flag"));
  BOOST_TEST(
      has(turned_down({"run", cart, "--route=pipeline", "--review=off"}, refusal), "review"));
  BOOST_TEST(has(turned_down({"daemon", "stauts"}), "did you mean status?"));
  BOOST_TEST(has(turned_down({"daemon", "stauts", "12"}), "did you mean status?"));
  BOOST_TEST(has(turned_down({"budget", "reprot"}), "did you mean report?"));
  BOOST_TEST(has(turned_down({"resume"}), "no unfinished mission"));
  BOOST_TEST(has(turned_down({"daemon", "stop"}, refusal), "no mission"));
  BOOST_TEST(has(turned_down({"model", "balnced"}), "balanced"));
  BOOST_TEST(has(ctl({"daemon", "--prompt=on", "--", "status"}), "gridctl daemon -- status"));
}

BOOST_AUTO_TEST_CASE(commit_before_saves_tracked_changes_on_their_own) {
  write("notes.txt", "old\n");
  git({"add", "notes.txt"});
  git({"commit", "-m", "Notes"});
  start();
  write("notes.txt", "new\n");
  write("scratch.txt", "mine\n");
  script("executor", {R"(cp notes.txt "$T/seen"; work; review)"});
  const Words dry_run{"quick", cart, "--commit=before", "--dry-run"};
  BOOST_TEST(has(ctl(dry_run), "committed first:\n  notes.txt\n\n"));
  ctl({"server", "stop"});
  BOOST_TEST(json(dry_run)["to_commit"] == Json::array({"notes.txt"}));
  ctl({"quick", cart, "--commit=before"});
  BOOST_TEST(left("seen") == "new");
  BOOST_TEST(trim(git({"log", "--format=", "--name-only", "--grep=before a mission"})) ==
             "notes.txt");
  BOOST_TEST(trim(git({"status", "--short"})) == "?? scratch.txt");
  BOOST_TEST(runs_of("planner") + runs_of("upscaler") == 0U);
}

BOOST_AUTO_TEST_CASE(commit_before_drops_the_notice_of_uncommitted_changes_and_no_other) {
  start({{"max_agents", 0}});
  git({"switch", "--quiet", "--create", "mine"});
  write("README.md", "Changed, and not committed.\n");
  BOOST_TEST(has(everything_from({"quick", cart, "--detach"}), "uncommitted changes"));

  const std::string said = everything_from({"quick", profile, "--detach", "--commit=before"});
  BOOST_TEST(!has(said, "uncommitted changes"));
  BOOST_TEST(has(said, "Your checkout is on mine"));
}

BOOST_AUTO_TEST_CASE(commit_off_leaves_the_branch) {
  start();
  const Json done = json({"quick", cart, "--commit=off"});
  BOOST_TEST(!has_landed("card1.py"));
  BOOST_TEST(contains(landed(field(done, "delivered/target")), "card1.py"));
}

BOOST_AUTO_TEST_CASE(kanban_keeps_a_card_off_the_board) {
  start();
  script("executor", {asks_to_log_in});
  const std::string manual = waiting_mission(cart, {"--kanban=manual"});
  waiting_mission(profile, {"--kanban=off"});
  BOOST_TEST(listed() == "");
  BOOST_TEST(listed({"--all"}) == manual);
  ctl({"card", "promote", manual});
  BOOST_TEST(listed() == manual);
}

BOOST_AUTO_TEST_CASE(the_same_goal_resumes_its_mission_until_that_is_finished) {
  start();
  script("executor", {"hold", "work; review"});
  ctl({"run", cart, "--detach", "--preset=autonomous", "--budget=9"});
  await_hold();
  ctl({"stop", "1"});
  BOOST_TEST(has(turned_down({"resume", "--preset=careful"}, refusal), "autonomous"));

  const Json done = json({"run", cart, "--verbose"});
  BOOST_TEST(field(done, "id") == "1");
  const Json& policy = done["mission"]["policy"];
  BOOST_TEST(
      (policy["preset"] == "autonomous" && policy["budget"] == 9 && policy["verbose"] == true));
  BOOST_TEST(field(json({"run", cart, "--detach"}), "id") == "2");
}

BOOST_AUTO_TEST_CASE(resuming_picks_by_age_folder_or_name) {
  start();
  script("executor", {asks_to_log_in});
  const std::string older = waiting_mission(cart, {"--output-dir", stage() / "views"});
  const std::string newer = waiting_mission(profile);
  BOOST_TEST(has(turned_down({"resume"}), "several missions"));
  BOOST_TEST(field(preview({"run", "--resume"}), "resumes") == newer);
  BOOST_TEST(field(preview({"run", "--resume", "--output-dir", stage() / "views"}),
                   "next_command") == "gridctl resume " + older);
  const Json resumed = json({"resume", older, "--mode=guided"}, at_checkpoint);
  BOOST_TEST(field(resumed, "mission/mode") == "guided");
  BOOST_TEST(has(turned_down({"resume", file_card("Plain")}, refusal), "no unfinished"));
}

BOOST_AUTO_TEST_CASE(a_pinned_route_that_is_too_small_goes_on_when_it_is_raised) {
  start();
  script("executor", {"review 'escalate: it needs a plan'", "work; review"});
  const std::string mission = waiting_mission(cart, {"--route=simple"});
  BOOST_TEST(field(json({"resume", mission, "--route=flow"}), "mission/route") == "flow");
  BOOST_TEST(runs_of("planner") == 1U);
}

BOOST_AUTO_TEST_CASE(debug_files_a_bug) {
  start({{"max_agents", 0}});
  const Json filed = json({"debug", "the total is wrong", "--detach"});
  BOOST_TEST(field(filed, "type") + " " + field(filed, "errand") == "bug debug");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(background, Control)

BOOST_AUTO_TEST_CASE(a_status_in_the_past_is_as_of_that_event) {
  start();
  script("executor", {asks_to_log_in});
  waiting_mission(cart);
  const Json then = events("run.started").at(0);
  const Json past = json({"daemon", "status", "--at", field(then, "seq")});
  BOOST_TEST(field(past, "0/as_of") == field(then, "time"));
  BOOST_TEST(field(json({"daemon", "status"}), "0/as_of") == "null");
}

BOOST_AUTO_TEST_CASE(a_mission_asks_outlives_the_daemon_and_is_answered) {
  start();
  script("executor", {std::string("hold; ") + asks_to_log_in, "work; review"});
  const std::string mission = in_background();
  await_hold();
  BOOST_TEST(has(ctl({"daemon", "status"}), "Test it"));
  const Json second = json({"daemon", profile});
  BOOST_TEST(has(field(second, "activity"), "queued behind"));
  ctl({"card", "move", field(second, "id"), "inbox"});
  ctl({"card", "delete", field(second, "id"), "--yes"});
  BOOST_TEST(
      has(turned_down({"daemon", "resume", mission, "done"}, refusal), "waits for no answer"));
  release();
  wait_at(mission, "human-action");

  kill_daemon();
  BOOST_TEST(has(ctl({"daemon", "recover"}), "Log in first"));
  BOOST_TEST(has(ctl({"daemon", "list"}), "waits: human-action"));
  ctl({"daemon", "resume", "done"});
  wait_done(mission);
  BOOST_TEST(status() == "complete");
  BOOST_TEST(lines_of(ctl({"daemon", "logs", "--lines=3", "--json"})).size() == 3U);
}

BOOST_AUTO_TEST_CASE(other_words_than_approval_are_feedback) {
  start({{"require_human_approval", true}});
  const std::string mission = in_background();
  wait_at(mission, "review");
  ctl({"daemon", "resume", "Issue: an empty cart crashes"});
  wait_at(mission, "review");
  BOOST_TEST(has(prompt("executor", 2), "an empty cart crashes"));
  ctl({"daemon", "resume", "approved"});
  wait_done(mission);
}

BOOST_AUTO_TEST_CASE(a_stop_lets_the_live_run_finish) {
  start();
  script("planner", {R"(hold; touch "$T/finished"; plan)"});
  const std::string mission = in_background();
  await_hold();
  const Finished stopped = shell(R"(
    gridctl daemon stop & stopping=$!
    until gridctl daemon list | grep -q stopping; do kill -0 $stopping || exit; sleep 0.05; done
    touch "$T/go"; wait $stopping)");
  BOOST_TEST(stopped.ok());
  BOOST_TEST(is_there(stage() / "finished"));
  BOOST_TEST(status() == "stopped");
  BOOST_TEST(runs_of("executor") == 0U);

  ctl({"daemon", "resume-stopped"});
  wait_done(mission);
  BOOST_TEST(runs_of("planner") == 1U);
}

BOOST_AUTO_TEST_CASE(a_forced_stop_ends_it_now_and_daemon_mode_detaches) {
  start();
  script("executor", {R"(hold; touch "$T/finished")"});
  environment["GRID_DAEMON_MODE"] = "true";
  BOOST_TEST(field(json({"run", cart}), "mission/background") == "true");
  await_hold();
  BOOST_TEST(field(json({"daemon", "stop", "-f"}), "waiting/kind") == "stopped");
  BOOST_TEST(!is_there(stage() / "finished"));
}

BOOST_AUTO_TEST_CASE(recover_runs_a_stale_agent_again) {
  start({{"runs", {{"warn_after_seconds", 0.5}, {"stale_after_seconds", 1}}}});
  script("executor", {"hold", "work; review"});
  const std::string mission = field(json({"daemon", "fix the typo in the readme"}), "id");
  await_hold();
  wait_at(mission, "stale");
  ctl({"daemon", "recover"});
  BOOST_TEST(eventually([&] { return status() == "complete"; }));
  BOOST_TEST(runs_of("executor") == 2U);
}

BOOST_AUTO_TEST_CASE(a_mission_ends_at_its_runtime_limit) {
  start({{"daemon", {{"max_runtime_hours", 0.0003}}}});
  script("executor", {R"(hold; touch "$T/finished")"});
  const Json stopped = json({"wait", in_background()}, at_checkpoint);
  BOOST_TEST(has(field(stopped, "waiting/message"), "max_runtime_hours"));
  BOOST_TEST(!is_there(stage() / "finished"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(spending, Control)

BOOST_AUTO_TEST_CASE(a_missions_limit_holds_until_it_is_raised) {
  start();
  script("planner", {"plan 'cost_usd: 3'"});
  script("executor", {"work; review 'cost_usd: 1.5'"});
  BOOST_TEST(has(ctl({"budget", "estimate", cart}), "unknown"));
  BOOST_TEST(has(ctl({"budget", "set", "2"}), "up to $2.00"));
  wait_at(waiting_mission(cart, {"--as-is"}), "budget");
  BOOST_TEST(runs_of("executor") == 0U);
  ctl({"resume", "--budget=10"});

  const Json report = json({"budget", "report"});
  BOOST_TEST(report["total"]["cost_usd"] == 4.5);
  BOOST_TEST(field(report, "by_role/0/name") == "planner");
  BOOST_TEST(field(report, "by_card/0/card") == "1");
  BOOST_TEST(json({"budget", "report", "1"})["total"] == report["total"]);
  BOOST_TEST(has(ctl({"budget", "unlimited"}), "no limit"));
}

BOOST_AUTO_TEST_CASE(a_month_has_limits_for_the_project_and_the_workspace) {
  start();
  script("executor", {"work; review 'cost_usd: 1'"});
  script("verifier", {"echo '## Verification'; echo Fine; block 'verdict: pass' 'cost_usd: 2'"});
  ctl({"budget", "set", "2", "--monthly"});
  ctl({"budget", "set", "5", "--workspace"});
  ctl({"quick", cart});
  BOOST_TEST(json({"budget", "estimate", "fix a typo"})["estimates"][0]["usual_usd"] == 3);
  BOOST_TEST(field(json({"quick", profile}, at_checkpoint), "waiting/kind") == "budget");

  BOOST_TEST(has(ctl({"budget", "reset"}), "$0.00 of $2.00"));
  BOOST_TEST(eventually([&] { return field(card("2"), "resolution") == "done"; }));
  ctl({"budget", "unlimited", "--monthly"});
  BOOST_TEST(field(json({"quick", cart}, at_checkpoint), "waiting/kind") == "budget");
  BOOST_TEST(has(ctl({"budget"}), "$6.00 of $5.00"));
}

BOOST_AUTO_TEST_CASE(an_unknown_cost_is_never_zero) {
  start();
  ctl({"quick", cart});
  const Json total = json({"budget", "report"})["total"];
  BOOST_TEST((total["cost_usd"].is_null() && total["unknown"] == total["runs"]));
  BOOST_TEST(has(ctl({"budget"}), "is unknown"));
}

BOOST_AUTO_TEST_CASE(the_tier_chooses_the_model_and_the_report_says_what_routing_saved) {
  Json account = Json::parse(R"({"kind": "codex", "models": {"sonnet": "big", "haiku": "small"},
      "prices": {"big": {"input": 10, "output": 0}, "small": {"input": 1, "output": 0}}})");
  account["command"] = Words{source_folder() / "tests/missions/streams.sh", stage()};
  start({{"accounts", {{"script", account}}}, {"require_human_approval", true}});
  script("executor", {"work; review | codex_reports 2000000"});
  BOOST_TEST(has(ctl({"model", "Balanced"}), "routing_table.balanced.easy"));
  ctl({"quick", cart, "--difficulty=easy"}, at_checkpoint);
  const Json report = json({"budget", "report"});
  BOOST_TEST(field(report, "by_model/0/name") == "small");
  BOOST_TEST((report["total"]["cost_usd"] == 2 && report["saved_usd"] == 18));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
