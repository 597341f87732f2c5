// Where a card waits for a person, and what each answer does.

#include "tests/harness/shop.hpp"

namespace grid::test {
namespace {

const std::string asks_about_storage =
    "block 'ask: {kind: decision, question: WHICH_STORE, options: [files, sqlite], "
    "default: sqlite, class: ";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(gates, Shop)

BOOST_AUTO_TEST_CASE(a_plain_card_waits_at_its_plan_and_at_its_review) {
  start();
  const std::string id = begin_card();
  BOOST_TEST(field(wait_at(id, "plan"), "stage") == "prepare");
  BOOST_TEST(runs_of("executor") == 0U);
  ctl({"card", "move", id, "deliver"}, refusal);

  ctl({"approve", id});
  BOOST_TEST(field(wait_at(id, "review"), "stage") == "review");
  BOOST_TEST(has(ctl({"card", "diff", id}), "+def value():"));
  BOOST_TEST(!has_landed("card1.py"));

  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(has_landed("card1.py"));
  const Json approval = events("work.approved").at(0);
  BOOST_TEST(field(approval, "actor/kind") == "person");
  BOOST_TEST(field(approval, "actor/email") == "ada@example.com");
  BOOST_TEST(field(approval, "data/is_override") == "false");
  ctl({"approve", id}, refusal);
}

BOOST_AUTO_TEST_CASE(a_persons_move_across_a_gate_is_the_approval) {
  start();
  const std::string id = begin_card();
  wait_at(id, "plan");
  ctl({"card", "move", id, "doing"});
  wait_at(id, "review");
  ctl({"card", "move", id, "deliver"});
  wait_done(id);

  BOOST_TEST(field(events("work.approved").at(0), "actor/kind") == "person");
}

BOOST_AUTO_TEST_CASE(each_flag_and_a_chore_waive_one_gate) {
  start();
  wait_at(begin_card({"--skip-plan-approval"}), "review");
  wait_at(begin_card({"--type", "chore"}), "review");

  const std::string id = begin_card({"--skip-human-review"});
  wait_at(id, "plan");
  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(logged("checkpoint.opened", "kind") == "review review plan");
}

BOOST_AUTO_TEST_CASE(requested_changes_have_the_plan_rewritten) {
  start();
  script("planner", {"plan", "plan | sed 's/Add a module/Add two modules/'"});
  const std::string id = begin_card();
  wait_at(id, "plan");
  ctl({"request-changes", id, "-m", "SPLIT_IT"});
  wait_at(id, "plan");
  ctl({"approve", id});
  wait_at(id, "review");

  BOOST_TEST(has(prompt("planner", 2), "SPLIT_IT"));
  BOOST_TEST(has(prompt("executor"), "Add two modules"));
}

BOOST_AUTO_TEST_CASE(requested_changes_continue_the_executors_conversation) {
  start();
  script("executor", {"work; review", "echo 'x = 1' >more.py; review"});
  const std::string first = field(card_in_review(), "waiting/commit");
  ctl({"request-changes", "1", "-m", "HANDLE_EMPTY"});
  const std::string second = field(wait_at("1", "review"), "waiting/commit");

  BOOST_TEST(has(prompt("executor", 2), "HANDLE_EMPTY"));
  BOOST_TEST(variable("executor", "GRID_CONVERSATION", 2) ==
             variable("executor", "GRID_CONVERSATION", 1));

  ctl({"approve", "1", "--commit", first}, refusal);
  BOOST_TEST(events("work.approved").empty());
  ctl({"approve", "1", "--commit", second.substr(0, 10)});
  wait_done("1");
  BOOST_TEST(git({"rev-parse", "trunk^{tree}"}) == git({"rev-parse", second + "^{tree}"}));
}

BOOST_AUTO_TEST_CASE(a_commit_that_was_not_shown_is_not_approved) {
  start();
  const std::string added = commit_in(field(card_in_review(), "worktree"), {{"late.txt", "x\n"}});
  ctl({"approve", "1"}, refusal);

  BOOST_TEST(field(wait_at("1", "review"), "waiting/commit") == added);
  BOOST_TEST(!has_landed("late.txt"));
}

BOOST_AUTO_TEST_CASE(a_new_commit_voids_an_approval) {
  start();
  const std::string worktree = field(card_in_review(), "worktree");
  write("card1.py", "the user's own, and in the way\n");
  ctl({"approve", "1"});
  BOOST_TEST(has(field(wait_at("1", "conflict"), "waiting/message"), "card1.py"));

  const std::string added = commit_in(worktree, {{"late.txt", "x\n"}});
  fs::remove(root() / "card1.py");
  ctl({"retry", "1"});
  BOOST_TEST(field(wait_at("1", "review"), "waiting/commit") == added);
  BOOST_TEST(!has_landed("card1.py"));
}

BOOST_AUTO_TEST_CASE(rejecting_removes_the_branch_and_saves_all_work) {
  start();
  const Json shown = card_in_review();
  write_file(fs::path(field(shown, "worktree")) / "untracked.txt", "x\n");
  ctl({"reject", "1"});

  BOOST_TEST(field(json({"wait", "1"}, 1), "resolution") == "rejected");
  BOOST_TEST(!has_branch(field(shown, "branch")));
  BOOST_TEST(!is_there(field(shown, "worktree")));
  BOOST_TEST(!has_landed("card1.py"));
  BOOST_TEST(is_saved("card1.py"));
  BOOST_TEST(is_saved("untracked.txt"));
}

BOOST_AUTO_TEST_CASE(rejecting_can_keep_the_branch) {
  start();
  const Json shown = card_in_review();
  ctl({"reject", "1", "--keep-branch"});
  ctl({"wait", "1"}, 1);

  BOOST_TEST(contains(landed(field(shown, "branch")), "card1.py"));
  BOOST_TEST(!has_landed("card1.py"));
}

BOOST_AUTO_TEST_CASE(back_in_inbox_a_card_drops_its_work_and_starts_afresh) {
  start();
  script("executor", {"echo 'x = 1' >first.py; review", "work; review"});
  const std::string worktree = field(card_in_review(), "worktree");
  BOOST_TEST(field(json({"card", "move", "1", "inbox"}), "waiting") == "null");
  await_events("worktree.removed");
  BOOST_TEST(!is_there(worktree));
  BOOST_TEST(is_saved("first.py"));

  ctl({"card", "move", "1", "prepare"});
  wait_at("1", "review");
  BOOST_TEST(!has(ctl({"card", "diff", "1"}), "first.py"));
  BOOST_TEST(runs_of("planner") == 2U);
  BOOST_TEST(variable("executor", "GRID_CONVERSATION", 2) !=
             variable("executor", "GRID_CONVERSATION", 1));
}

BOOST_AUTO_TEST_CASE(required_approval_beats_every_type_flag_and_variable) {
  start();
  set("require_human_approval", "true");
  environment["GRID_AUTO_APPROVE"] = "true";
  wait_at(begin_card({"--type=agent", "--skip-human-review"}), "human-verify");
  run_to("review", {"--skip-human-review"});
  BOOST_TEST(events("work.delivered").empty());

  ctl({"approve", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_CASE(auto_approve_governs_finished_work_alone) {
  start();
  environment["GRID_AUTO_APPROVE"] = "false";
  BOOST_TEST(field(run_to("review"), "verification/status") == "CLEAR");
}

BOOST_AUTO_TEST_CASE(the_engine_never_approves_a_guarded_file) {
  start();
  for (const std::string path :
       {".github/workflows/ci.yml", ".claude/settings.json", ".husky/pre-commit", "tests/run.sh"}) {
    script("executor", {"work; mkdir -p $(dirname " + path + "); echo : >>" + path + "; review"});
    const Json held = wait_at(begin_card({"--type=agent", "--skip-human-review"}), "human-verify");
    BOOST_TEST(has(field(held, "waiting/message"), path));
  }
  BOOST_TEST(events("work.approved").empty());
}

BOOST_AUTO_TEST_CASE(autopilot_takes_the_default_of_a_reversible_decision) {
  start();
  script("executor", {asks_about_storage + "reversible}'", "work; review"});
  run();

  BOOST_TEST(logged("decision.made", "answer") == "sqlite");
  BOOST_TEST(events("checkpoint.opened").empty());
  BOOST_TEST(has(field(card("1"), "body"), "sqlite"));
  BOOST_TEST(has(prompt("executor", 2), "sqlite"));
}

BOOST_AUTO_TEST_CASE(automatic_decisions_can_be_turned_off) {
  start();
  script("executor", {asks_about_storage + "reversible}'"});
  environment["GRID_AUTO_DECISIONS"] = "false";
  run_to("decision");
  BOOST_TEST(events("decision.made").empty());
}

BOOST_AUTO_TEST_CASE(an_agent_that_only_asks_is_not_answered_for_ever) {
  start();
  script("executor", {asks_about_storage + "reversible}'"});
  run_to("decision");
  BOOST_TEST(runs_of("executor") < 20U);
}

BOOST_AUTO_TEST_CASE(an_answer_is_written_into_the_card_and_spends_no_repair) {
  start();
  const std::string red = "work; touch broken; review";
  script("executor", {red, red, asks_about_storage + "architectural}'", "rm broken; review"});
  BOOST_TEST(has(field(run_to("decision"), "waiting/message"), "WHICH_STORE"));
  BOOST_TEST(events("work.checked").size() == 2U);
  BOOST_TEST(has(ctl({"status", "1"}), "sqlite"));
  ctl({"approve", "1"}, refusal);

  ctl({"answer", "1", "USE_POSTGRES"});
  wait_done("1");
  BOOST_TEST(has(content_of(field(card("1"), "path")), "USE_POSTGRES"));
  BOOST_TEST(has(prompt("executor", 4), "USE_POSTGRES"));
  BOOST_TEST(variable("executor", "GRID_CONVERSATION", 4) ==
             variable("executor", "GRID_CONVERSATION", 1));
}

BOOST_AUTO_TEST_CASE(a_task_with_a_checkpoint_stops_for_a_person) {
  start();
  script("planner", {"plan 'tasks: [{title: Write it, checkpoint: human-verify}, Test it]'"});
  script("executor", {"work; gridctl card tick 1 1 >&2; review", "review"});
  const std::string shown = field(run_to("human-verify"), "waiting/message");
  BOOST_TEST(has(shown, "Added a module."));
  BOOST_TEST(has(shown, "Run the tests."));
  BOOST_TEST(!has_landed("card1.py"));

  ctl({"approve", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
