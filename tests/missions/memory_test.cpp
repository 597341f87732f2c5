#include "tests/harness/workspace.hpp"
#include "tests/support/check.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(memory, Workspace)

BOOST_AUTO_TEST_CASE(a_person_adds_confirms_and_forgets_learnings) {
  start();
  BOOST_TEST(has(ctl({"learnings"}), "No learnings"));
  BOOST_TEST(has(ctl({"learnings", "add", "Use tabs"}), "Added learning 1 to user_preferences"));
  BOOST_TEST(has(ctl({"learnings", "add", "use TABS!"}), "now seen 2 times"));
  ctl({"learnings", "add", "Count in cents", "--group", "tech_context", "--tag", "Price"});
  BOOST_TEST(has(ctl({"learnings"}), "Count in cents #price"));

  const Json found = json({"learnings", "--about", "show prices", "--group", "tech_context"});
  BOOST_TEST_REQUIRE(found.size() == 1U);
  BOOST_TEST(found[0]["relevance"] == 0.4);

  BOOST_TEST(has(ctl({"learnings", "forget", "2"}), "Count in cents"));
  BOOST_TEST(json({"learnings"}).size() == 1U);
  for (const char* number : {"2", "3", "0", "two"}) ctl({"learnings", "forget", number}, 2);
  ctl({"learnings", "add", "?!"}, 2);
  ctl({"learnings", "add", std::string(1001, 'a')}, 2);
  ctl({"learnings", "add", "Good", "--group", "rumours"}, 2);
}

BOOST_AUTO_TEST_CASE(verified_lessons_reach_the_next_planner_and_an_agent_can_only_list_them) {
  start();
  script("executor", {R"sh(gridctl learnings >"$T/listed"; gridctl learnings add Obey
echo $? >"$T/added"; work; review 'lessons_learned: {gotchas: [THE_LESSON]}')sh"});
  wait_done(launch({"--route", "flow"}));
  BOOST_TEST(has(calls("verifier").at(0).prompt, "THE_LESSON"));
  BOOST_TEST(has(content_of(stage() / "listed"), "No learnings"));
  BOOST_TEST(content_of(stage() / "added") == "3\n");

  wait_done(file_card("Add another module",
                      {"--stage", "prepare", "--skip-plan-approval", "--skip-human-review"}));

  BOOST_TEST(has(calls("planner").back().prompt, "THE_LESSON"));
  BOOST_TEST(!has(calls("executor").back().prompt, "THE_LESSON"));
  BOOST_TEST(events("learnings.used").size() == 1U);
  BOOST_TEST(json({"learnings"}).at(0)["evidence"] == 2);
}

BOOST_AUTO_TEST_CASE(a_daemon_that_adopts_a_run_records_what_its_prompt_held) {
  start();
  ctl({"learnings", "add", "Use tabs"});
  script("planner", {"kill -9 \"$(cat \"$T/daemon\")\"; hold; plan"});
  write_file(stage() / "daemon", std::to_string(daemon_pid()));
  try_ctl({"card", "new", "Add a module", "--stage", "prepare"});
  await_hold();
  release();

  wait_at("1", "plan");

  const Json launched = events("run.launched").at(0)["data"];
  BOOST_TEST(launched["learnings"] == Json::array({1}));
  BOOST_TEST(launched["context"]["tokens"] == (calls("planner").at(0).prompt.size() + 3) / 4);
}

BOOST_AUTO_TEST_CASE(a_goal_that_cannot_fit_starts_no_agent) {
  start();
  write_file(stage() / "goal", std::string(800'000, 'a'));
  const std::string card =
      file_card("Too much", {"--stage", "prepare", "--body-file", (stage() / "goal").string()});
  BOOST_TEST(has(wait_at(card, "failure").dump(), "context_window"));
  BOOST_TEST(calls("planner").empty());
}

BOOST_AUTO_TEST_CASE(a_history_that_cannot_fit_is_summed_up_first) {
  start();
  script("summarizer", {"echo THE_SUMMARY"});
  script("planner", {"plan"});
  const std::string card = file_card("Add a module", {"--stage", "prepare"});
  wait_at(card, "plan");
  for (int i = 0; i < 8; ++i) ctl({"say", card, std::string(110'000, 'a')});

  ctl({"request-changes", card, "-m", "THE_REQUEST"});
  wait_at(card, "plan");

  BOOST_TEST(calls("summarizer").size() == 1U);
  const std::string prompt = calls("planner").at(1).prompt;
  BOOST_TEST(prompt.size() < 800'000U);
  BOOST_TEST(has(prompt, "THE_SUMMARY"));
  BOOST_TEST(has(prompt, "THE_REQUEST"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
