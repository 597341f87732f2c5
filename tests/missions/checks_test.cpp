// The recognizer's verdicts, and the repairs that follow them.

#include "tests/harness/shop.hpp"

namespace grid::test {
namespace {

const std::string good = "work; review";
const std::string red = "work; touch broken; review";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(checks, Shop)

BOOST_AUTO_TEST_CASE(red_tests_get_two_repairs_and_a_retry_grants_two_more) {
  start();
  script("executor", {red, red, red, red, red, "rm broken; review"});
  const Json stuck = run_to("failure");
  BOOST_TEST(field(stuck, "stage") == "doing");
  BOOST_TEST(field(stuck, "verification/status") == "GAPS_FOUND");
  BOOST_TEST(has(field(stuck, "verification/gaps"), "THE_CART_IS_BROKEN"));
  BOOST_TEST(runs_of("executor") == 3U);
  BOOST_TEST(has(prompt("executor", 2), "THE_CART_IS_BROKEN"));
  BOOST_TEST(variable("executor", "GRID_CONVERSATION", 3) ==
             variable("executor", "GRID_CONVERSATION", 1));

  ctl({"retry", "1", "-m", "REMOVE_THE_MARKER"});
  wait_done("1");
  BOOST_TEST(has(prompt("executor", 4), "REMOVE_THE_MARKER"));
}

BOOST_AUTO_TEST_CASE(what_failing_tests_print_is_quoted_without_its_colours) {
  start();
  set("test_command", R"(test ! -e broken || { printf '\033[31mRED\033[0m cart'; exit 1; })");
  script("executor", {red, "rm broken; review"});
  run();
  BOOST_TEST(has(prompt("executor", 2), "RED cart"));
}

BOOST_AUTO_TEST_CASE(a_person_may_approve_gaps_as_a_recorded_override) {
  start();
  script("planner", {"plan 'must_haves: {artifacts: [{path: never.py}]}'"});
  run_to("failure");
  ctl({"approve", "1"});
  wait_done("1");

  BOOST_TEST(logged("work.approved", "is_override") == "true");
  BOOST_TEST(has_landed("card1.py"));
}

BOOST_AUTO_TEST_CASE(an_empty_diff_is_a_gap) {
  start();
  script("executor", {"review"});
  BOOST_TEST(field(run_to("failure"), "verification/status") == "GAPS_FOUND");
  BOOST_TEST(!has(logged("card.moved", "to"), "review"));
}

BOOST_AUTO_TEST_CASE(no_change_stops_at_the_review_gate) {
  start();
  script("executor", {"review 'no_change: ALREADY_THERE'"});
  const std::string before = git({"rev-parse", "trunk"});
  BOOST_TEST(has(field(run_to("review"), "waiting/message"), "ALREADY_THERE"));
  BOOST_TEST(runs_of("executor") == 1U);

  ctl({"approve", "1"});
  wait_done("1");
  run(0, {"--type=agent"});
  BOOST_TEST(git({"rev-parse", "trunk"}) == before);
}

BOOST_AUTO_TEST_CASE(without_tests_work_is_partial_and_waits) {
  configure();
  ctl({"init", "--test", ""});
  const Json held = run_to("review");
  BOOST_TEST(field(held, "verification/status") == "PARTIAL");
  BOOST_TEST(field(held, "verification/confidence") == "0.65");

  wait_at(begin_card({"--type=agent"}), "human-verify");
  wait_done(begin_card({"--type=agent", "--skip-human-review"}));
}

BOOST_AUTO_TEST_CASE(clear_work_of_low_confidence_waits) {
  start();
  script("executor", {"work; echo 'TODO: say more' >>README.md; echo flask >requirements.txt; "
                      "review"});
  const Json held = run_to("review");
  BOOST_TEST(field(held, "verification/status") == "CLEAR");
  BOOST_TEST(field(held, "verification/confidence") == "0.8");
}

BOOST_AUTO_TEST_CASE(conflict_markers_are_an_anomaly_that_no_flag_lets_through) {
  start();
  script("executor", {R"(printf '<<<<<<< a\nx = 1\n=======\nx = 2\n>>>>>>> b\n' >x.py; review)"});
  const Json held = run(at_checkpoint, {"--skip-human-review"});
  BOOST_TEST(field(held, "verification/status") == "CRITICAL_ANOMALY");
  BOOST_TEST(!has(held["waiting"]["commands"].dump(), "approve"));
  BOOST_TEST(json({"approve", "1"}, 3)["error"]["code"] == "holds_a_conflict");
  BOOST_TEST(json({"branch", "pr", "1"}, 3)["error"]["code"] == "holds_a_conflict");
  BOOST_TEST(!has_landed("x.py"));
}

BOOST_AUTO_TEST_CASE(a_red_base_gets_one_repair_and_may_be_accepted) {
  commit({{"broken", ""}});
  start();
  const Json stuck = run(at_checkpoint);
  BOOST_TEST(has(field(stuck, "waiting/message"), "base"));
  BOOST_TEST(runs_of("executor") == 2U);

  ctl({"approve", "1"});
  wait_done("1");
  BOOST_TEST(has_landed("card1.py"));
}

BOOST_AUTO_TEST_CASE(a_test_that_passes_when_repeated_is_logged_as_flaky) {
  start();
  const std::string mark = (stage() / "mark").string();
  set("test_command", "[ -e card1.py ] || exit 0; test \"$CI\" = true && ! mkdir " + mark);
  run();

  BOOST_TEST(runs_of("executor") == 1U);
  BOOST_TEST(field(events("work.checked").at(0), "data/verification/tests") == "flaky");
}

BOOST_AUTO_TEST_CASE(tests_that_hang_are_ended_and_count_as_red) {
  start();
  set("test_command", "test ! -e slow || sleep 600");
  set("test_timeout_seconds", "1");
  script("executor", {"work; touch slow; review", "rm slow; review"});
  run();

  BOOST_TEST(field(events("work.checked").at(0), "data/verification/status") == "GAPS_FOUND");
  BOOST_TEST(!has_landed("slow"));
}

BOOST_AUTO_TEST_CASE(a_failed_set_up_starts_no_agent_and_spends_no_repair) {
  start();
  set("setup_command", "echo NO_NETWORK; test -e " + (stage() / "mended").string());
  BOOST_TEST(has(field(run(at_checkpoint), "waiting/message"), "NO_NETWORK"));
  BOOST_TEST(runs_of("executor") == 0U);

  write_file(stage() / "mended", "");
  ctl({"retry", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_CASE(a_tasks_verify_command_must_pass) {
  start();
  script("planner", {"plan 'tasks: [{title: Write it, verify: \"cat needed.txt\"}]'"});
  script("executor", {good, "echo x >needed.txt; review"});
  run();

  BOOST_TEST(has(prompt("executor", 1), "cat needed.txt"));
  BOOST_TEST(has(prompt("executor", 2), "No such file"));
  BOOST_TEST(has_landed("needed.txt"));
}

BOOST_AUTO_TEST_CASE(every_gap_reaches_the_repair_prompt) {
  start();
  script("planner", {R"(plan must_haves: '  artifacts:' '  - {path: absent.py}' \
                          '  - {path: card1.py, min_lines: 20, exports: [total]}' \
                          '  key_links: [{from: api.py, to: card1.py, pattern: card1}]')"});
  script("executor", {R"(work; printf 'x = 1\n# TODO: finish\n' >api.py; review)",
                      "block 'ask: {kind: decision, question: Enough}'"});
  const Json gaps = run_to("decision").at("verification").at("gaps");

  BOOST_TEST(gaps.size() >= 4U);
  for (const char* part : {"absent.py", "total", "api.py", "TODO"}) {
    BOOST_TEST(has(gaps.dump(), part));
  }
  std::string told = prompt("executor", 2);
  std::erase(told, '`');
  for (const Json& gap : gaps) BOOST_TEST(has(one_line(told), field(gap, "reason")));
  BOOST_TEST(has(told, "api.py:2"));
}

BOOST_AUTO_TEST_CASE(headings_inside_a_fence_do_not_count) {
  start();
  script("executor", {R"(work; review | sed 's/^### Risks/~~~\n&\n~~~/')"});
  const Json stuck = run_to("failure");
  BOOST_TEST(has(field(stuck, "waiting/message"), "Risks"));

  const Json refused = json({"card", "move", "1", "review"}, refusal);
  BOOST_TEST(has(field(refused, "error/message"), "Risks"));
  BOOST_TEST(field(card("1"), "stage") == "doing");
}

BOOST_AUTO_TEST_CASE(a_malformed_block_goes_back_with_the_reason) {
  start();
  script("planner", {"plan 'tasks: [never closed'", "plan 'difficulty: IMPOSSIBLE'", "plan"});
  run();

  BOOST_TEST(runs_of("planner") == 3U);
  BOOST_TEST(has(prompt("planner", 2), "cannot be read"));
  BOOST_TEST(has(prompt("planner", 3), "IMPOSSIBLE"));
  BOOST_TEST(!has(field(card("1"), "body"), "never closed"));
}

BOOST_AUTO_TEST_CASE(a_block_past_a_limit_goes_back_with_that_limit) {
  start();
  script("planner", {R"sh(plan "files: [$(seq -s , 60000)]")sh",
                     "plan 'files: &all [a.py]' 'tasks: *all'", "plan"});
  wait_at(begin_card(), "plan");

  BOOST_TEST(has(prompt("planner", 2), "256 KiB"));
  BOOST_TEST(has(prompt("planner", 3), "alias"));
}

BOOST_AUTO_TEST_CASE(garbage_silence_and_floods_are_no_reports) {
  start();
  script("executor", {R"(work; printf '\377\376\000\033[2J')", "true",
                      R"(head -c 6000000 /dev/zero | tr '\0' x)"});
  BOOST_TEST(field(run_to("failure"), "stage") == "doing");
  BOOST_TEST(runs_of("executor") == 3U);
  BOOST_TEST(events("run.ended").size() == 4U);
}

BOOST_AUTO_TEST_CASE(a_report_of_failure_is_told_to_the_next_attempt) {
  start();
  script("executor", {"block 'failure: {tried: [THE_CACHE], do_not_retry: [A_REBOOT]}'",
                      "echo SEGFAULT >&2; exit 9", good});
  run();

  BOOST_TEST(has(prompt("executor", 2), "A_REBOOT"));
  BOOST_TEST(has(prompt("executor", 3), "SEGFAULT"));
  BOOST_TEST(has(prompt("executor", 3), "THE_CACHE"));
}

BOOST_AUTO_TEST_CASE(a_failed_verify_offers_a_repair_on_top_of_what_landed) {
  start();
  script("executor", {good, "echo 'x = 1' >mended.py; review"});
  script("verifier",
         {"printf '## Verification\\nSUMS_ARE_WRONG\\n'; block 'verdict: fail'", "verdict pass"});
  set("require_human_approval", "true");
  run_to("review");
  ctl({"approve", "1"});
  const Json stuck = wait_at("1", "failure");
  BOOST_TEST(field(stuck, "stage") == "verify");
  BOOST_TEST(has(field(stuck, "waiting/message"), "revert"));
  BOOST_TEST(has_landed("card1.py"));

  ctl({"retry", "1"});
  wait_at("1", "review");
  ctl({"approve", "1"});
  wait_done("1");
  BOOST_TEST(has(prompt("executor", 2), "SUMS_ARE_WRONG"));
  BOOST_TEST(has_landed("mended.py"));
  BOOST_TEST(runs_of("verifier") == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
