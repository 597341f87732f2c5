// Journeys across the board, through the real programs.

#include "tests/board/board.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(board)

BOOST_FIXTURE_TEST_CASE(overrides_are_set_at_capture_and_reset_by_name, Board) {
  start(no_agents);
  const std::string id = file_card(
      "Add a cart", {"--delivery=draft pr", "--workspace-mode=branch", "--contract=off",
                     "--skip-human-review", "--pin=review=haiku:low", "--pin=deliver=:high"});
  const Json overrides = card(id)["overrides"];
  BOOST_TEST(field(overrides, "delivery") == "draft-pr");
  BOOST_TEST(field(overrides, "workspace_mode") == "branch");
  BOOST_TEST(field(overrides, "waives_contract") == "true");
  BOOST_TEST(field(overrides, "pins/0/model") == "haiku");
  BOOST_TEST(field(overrides, "pins/1/stage") == "deliver");

  // Picking a rung clears the pins.
  BOOST_TEST(field(json({"card", "edit", id, "--difficulty=Very Hard"}), "overrides/pins") == "[]");
  BOOST_TEST(field(json({"card", "edit", id, "--reset=delivery"}), "overrides/delivery") == "null");
  BOOST_TEST(field(json({"card", "edit", id, "--reset=all", "--contract=on"}), "overrides") ==
             "null");
}

BOOST_FIXTURE_TEST_CASE(capture_marks_its_guess_and_points_at_similar_cards, Board) {
  start(no_agents);
  commit({{"src/cart.py", "TOTAL = 0\n"}});
  const std::string guessed = file_card("Fix a typo in the README");
  BOOST_TEST(has(ctl({"card", "show", guessed}), "easy (suggested)"));
  BOOST_TEST(fact(guessed, "type") == "auto");
  ctl({"card", "edit", guessed, "--difficulty=easy"});
  BOOST_TEST(fact(guessed, "difficulty_is_suggested") == "false");

  ctl({"card", "move", guessed, "closed"});
  BOOST_TEST(has(try_ctl({"card", "new", "fix a typo in the readme"}).err, "closed card 1"));
  const std::string open = file_card("Round the totals", {"--body=They are in src/cart.py."});
  const Json guesses = json({"card", "suggest", "Fix the crash in src/cart.py"});
  BOOST_TEST(field(guesses, "type") == "bug");
  BOOST_TEST(field(guesses, "overlaps/0/id") == open);
  BOOST_TEST(has(try_ctl({"card", "new", "Add tax to src/cart.py"}).err, "--blocked-by " + open));
}

BOOST_FIXTURE_TEST_CASE(a_similar_card_that_a_terminal_was_shown_is_not_also_a_warning, Board) {
  start(no_agents);
  for (int twin = 0; twin < 2; ++twin) ctl({"card", "move", file_card("Add a tax"), "closed"});
  file_card("Round the totals", {"--body=They are in src/cart.py."});

  const char* on_a_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
  const std::string shown =
      must(run_to_end({.argv = {"python3", "-c", on_a_terminal, "gridctl", "card", "new",
                                "Add a tax", "--body=In src/cart.py."},
                       .folder = root(),
                       .environment = environment,
                       .input = "n\nn\n",
                       .deadline = std::chrono::minutes(2)}))
          .out;

  for (const char* part : {"Reopen it instead?", "Wait for it?", "Filed", "the closed card 1"})
    BOOST_TEST(has(shown, part));
  for (const char* part : {"the closed card 2", "--blocked-by"}) BOOST_TEST(!has(shown, part));
}

BOOST_FIXTURE_TEST_CASE(a_card_starts_in_the_first_stage_of_its_type_and_only_from_inbox, Board) {
  start(no_agents);
  for (const auto& [type, first] : {std::pair{"feature", "prepare"}, {"agent", "doing"}}) {
    const std::string id = file_card("Add a cart", {"--type", type});
    BOOST_TEST(field(json({"card", "start", id}), "stage") == first);
    BOOST_TEST(field(json({"card", "start", id}, refusal), "error/code") == "not_in_inbox");
    BOOST_TEST(path_of(id) == first);
  }
  ctl({"reject", "1"});
  BOOST_TEST(has(refusal_of({"card", "start", "1"}), "card 1 is in closed"));
}

BOOST_FIXTURE_TEST_CASE(each_type_walks_its_own_stages, Board) {
  start({{"card_types",
          {{"docs",
            {{"stages", {"inbox", "doing", "review", "deliver", "closed"}},
             {"prompt", "CHANGE_ONLY_THE_DOCS"}}}}}});
  script("planner", {"plan 'type: bug'"});
  const std::string all = "prepare doing review verify deliver closed";
  const std::vector<std::array<std::string, 3>> types = {
      {"auto", "bug", all},
      {"feature", "feature", all},
      {"master", "master", all},
      {"recurring", "agent", "doing verify deliver closed"},
      {"docs", "docs", "doing review verify deliver closed"}};
  for (const auto& [filed_as, resolved, stages] : types) {
    const std::string id = file_card(
        "Some " + filed_as, {"--type", filed_as, "--skip-plan-approval", "--skip-human-review"});
    ctl({"card", "start", id});
    BOOST_TEST(field(wait_done(id), "type") == resolved);
    BOOST_TEST(path_of(id) == stages);
  }
  BOOST_TEST(has(calls("executor").back().prompt, "CHANGE_ONLY_THE_DOCS"));

  wait_at(begin_card({"--type=chore"}, "Tidy up"), "review");
  const std::string bug = begin_card({"--type=bug"}, "It crashes");
  wait_at(bug, "plan");
  BOOST_TEST(has(calls("planner").back().prompt, "## Reproduction"));
  ctl({"card", "start", bug}, refusal);
  BOOST_TEST(has(refusal_of({"card", "new", "Alone", "--type=sub"}), "masterplan"));
  BOOST_TEST(has(refusal_of({"card", "move", file_card("Quick", {"--type=agent"}), "prepare"}),
                 "does not walk"));
}

BOOST_FIXTURE_TEST_CASE(a_blocked_card_starts_by_itself_from_its_blockers_work, Board) {
  start();
  script("executor", {"ls >\"$T/saw-$GRID_CARD\"; work; review"});
  const std::string first = file_card("Add a cart", {"--type=agent"});
  const std::string second = begin_card({"--type=agent", "--blocked-by", first}, "Add tax");
  BOOST_TEST(has(fact(second, "activity"), "blocked by 1 (Add a cart)"));
  BOOST_TEST(has(refusal_of({"card", "edit", first, "--blocked-by", second}), "1 -> 2 -> 1"));
  BOOST_TEST(has(ctl({"status"}), "blocked by #1"));
  BOOST_TEST(runs_of("executor") == 0U);

  ctl({"card", "start", first});
  wait_done(second);
  BOOST_TEST(has(left("saw-2"), "card1.py"));
}

BOOST_FIXTURE_TEST_CASE(a_blocker_that_was_not_done_has_a_person_decide, Board) {
  start();
  const std::string blocker = file_card("Add a cart");
  const std::string behind = begin_card({"--type=agent", "--blocked-by", blocker}, "Add tax");
  const std::string idle = file_card("Add shipping", {"--blocked-by", blocker});
  BOOST_TEST(listed("id", {"--ready"}) == blocker);
  BOOST_TEST(has(refusal_of({"card", "move", idle, "prepare"}), "Add a cart"));
  BOOST_TEST(field(json({"card", "edit", idle, "--blocked-by="}), "blocked_by") == "[]");

  ctl({"reject", blocker});
  BOOST_TEST(has(field(wait_at(behind, "human-action"), "waiting/message"), "Add a cart"));
  BOOST_TEST(runs_of("executor") == 0U);
  ctl({"approve", behind});
  wait_done(behind);
}

BOOST_FIXTURE_TEST_CASE(headings_and_boxes_in_fences_do_not_count, Board) {
  start(no_agents);
  const std::string plan =
      "## Plan\nDo it.\n## Tasks\n- [ ] One\n~~~\n- [ ] Quoted\n~~~\n## Related\nNone.\n";
  const std::string review =
      "## Review\n### Summary\na\n### Changes\nb\n### How to verify\nc\n### Risks\nd\n";
  const std::string id = file_card("Add a cart", {"--body", plan});
  BOOST_TEST(field(json({"card", "move", id, "doing"}), "tasks_total") == "1");
  for (const std::string& fenced : {"```\n" + review + "```\n", "~~~\n" + review + "~~~\n",
                                    "````\n```\n" + review + "````\n", "```\n" + review}) {
    ctl({"card", "edit", id, "--body", plan + fenced});
    BOOST_TEST(has(refusal_of({"card", "move", id, "review"}), "### How to verify"));
  }
  ctl({"card", "edit", id, "--contract=off"});
  BOOST_TEST(field(json({"card", "move", id, "review"}), "stage") == "review");
}

BOOST_FIXTURE_TEST_CASE(findings_are_fixed_deferred_or_dropped, Board) {
  start();
  script("reviewer",
         {"echo '## Findings'; block 'findings: [{severity: critical, title: OVERFLOW, file: "
          "card1.py},"
          " {severity: major, title: SLOW_LOOP}, {severity: minor, title: ODD_NAME}]'",
          "echo '## Findings'; block 'findings: [{severity: critical, title: STILL_ODD}]'"});
  script("executor", {"work; review", "echo 'LIMIT = 9' >limit.py; review"});
  const std::string id = begin_card({"--difficulty=hard", "--skip-plan-approval"});
  wait_at(id, "review");
  const std::string shown = one_line(ctl({"status", id}));
  BOOST_TEST(has(shown, "1 fix critical card1.py: OVERFLOW 2 drop major SLOW_LOOP"));
  BOOST_TEST(has(shown, "gridctl approve 1 --finding 1=drop gridctl request-changes"));
  ctl({"approve", id}, refusal);
  ctl({"request-changes", id, "-m", "See them", "--finding=4=fix"}, bad_usage);

  ctl({"request-changes", id, "-m", "See them", "--finding", "2=later"});
  wait_at(id, "review");
  BOOST_TEST(has(prompt("executor", 2), "OVERFLOW"));
  BOOST_TEST(has(fact(id, "body"), "- [ ] "));
  BOOST_TEST(listed("follows", {"--stage=inbox"}) == id);
  const std::string deferred = fact("2", "body");
  BOOST_TEST(has(deferred, "SLOW_LOOP"));
  BOOST_TEST(!has(deferred, "ODD_NAME"));

  ctl({"approve", id, "--finding=1=drop"});
  wait_done(id);
  BOOST_TEST(has_landed("limit.py"));
  BOOST_TEST(listed("id") == "2");
}

BOOST_FIXTURE_TEST_CASE(review_shows_drift_and_inbox_drops_the_work, Board) {
  start();
  script("executor", {"hold; work; review"});
  const std::string id = begin_card();
  wait_at(id, "plan");
  ctl({"approve", id});
  await_hold();
  std::string body = fact(id, "body");
  body.replace(body.find("Test it"), 7, "Skip the tests");
  ctl({"card", "edit", id, "--body", body});
  release();
  wait_at(id, "review");
  const std::string shown = ctl({"status", id});
  for (const char* part : {"Drift from the approved plan", "Test it", "Skip the tests"})
    BOOST_TEST(has(shown, part));
  BOOST_TEST(!has(shown, "Write it"));

  ctl({"card", "move", id, "inbox"});
  BOOST_TEST(eventually([&] { return fact(id, "worktree") == "null"; }));
  BOOST_TEST(!has_landed("card1.py"));
}

BOOST_FIXTURE_TEST_CASE(research_ends_in_the_cards_text, Board) {
  start();
  script("executor", {"work; review | sed 's/Added a module/USE_SQLITE/'"});
  const std::string before = git({"rev-parse", "trunk"});
  const std::string id = begin_card({"--type=research", "--skip-plan-approval"}, "Which database?");
  wait_at(id, "review");
  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST(path_of(id) == "prepare doing review closed");
  BOOST_TEST(has(fact(id, "body"), "USE_SQLITE"));
  BOOST_TEST(git({"rev-parse", "trunk"}) == before);
}

BOOST_FIXTURE_TEST_CASE(a_guided_card_waits_at_each_step_of_yours, Board) {
  start();
  script(
      "planner",
      {R"(printf '## Goal\nA domain.\n\n## Steps\n- [ ] (you) Buy it\n- [ ] (grid) Use it\n- [ ] (you) Visit it\n')"});
  const std::string id =
      begin_card({"--type=guided", "--skip-plan-approval", "--skip-human-review"}, "Get a domain");
  BOOST_TEST(has(field(wait_at(id, "human-action"), "waiting/message"), "step 1 of 3"));
  BOOST_TEST(has(ctl({"status"}), "gridctl card tick 1 1"));
  BOOST_TEST(runs_of("executor") == 0U);
  ctl({"card", "tick", id, "1"});
  BOOST_TEST(has(field(wait_at(id, "human-action"), "waiting/message"), "step 3 of 3"));
  ctl({"card", "tick", id, "3"});
  wait_done(id);
  BOOST_TEST(path_of(id) == "prepare doing verify deliver closed");
  BOOST_TEST(has_landed("card1.py"));
}

BOOST_FIXTURE_TEST_CASE(an_idea_is_off_the_board_until_it_is_promoted, Board) {
  start(no_agents);
  BOOST_TEST(has(ctl({"card", "new", "Gift cards", "--idea"}), "gridctl card promote 1"));
  BOOST_TEST(listed("id").empty());
  BOOST_TEST(listed("id", {"--ideas"}) == "1");
  BOOST_TEST(has(ctl({"status"}), "1 idea in the backlog"));
  BOOST_TEST(has(refusal_of({"card", "start", "1"}), "idea"));
  ctl({"card", "promote", "1"});
  BOOST_TEST(listed("id", {"--search=GIFT"}) == "1");
  BOOST_TEST(listed("id", {"--ideas"}).empty());
  ctl({"card", "refine", "1"}, refusal);
}

BOOST_FIXTURE_TEST_CASE(a_refined_ideas_subcards_run_and_land_together, Board) {
  start();
  script("planner", {"plan 'subcards: [{key: db, title: Store them}, {key: ui, title: Show them, "
                     "blocked_by: [db]}]'"});
  script("executor", {"ls >\"$T/saw-$GRID_CARD\"; work; review"});
  const std::string id = file_card("Gift cards", {"--idea"});
  BOOST_TEST(field(json({"card", "refine", id}), "type") == "master");
  BOOST_TEST(field(wait_at(id, "plan"), "subcards") == "[2,3]");
  ctl({"approve", id});
  BOOST_TEST(field(wait_at(id, "review"), "open_subcards") == "0");
  BOOST_TEST(has(left("saw-3"), "card2.py"));
  BOOST_TEST(!has_landed("card2.py"));
  ctl({"approve", id});
  wait_done(id);
  BOOST_TEST((has_landed("card2.py") && has_landed("card3.py")));
  BOOST_TEST(path_of("3") == "prepare doing closed");
  BOOST_TEST(has(ctl({"watch", id}), "#3   Closed as done"));
}

BOOST_FIXTURE_TEST_CASE(a_subcards_question_is_raised_on_its_masterplan, Board) {
  start();
  script("executor", {"block 'ask: {kind: decision, class: architectural, question: WHICH_STORE}'",
                      "work; review"});
  const std::string master = file_card("Migrate", {"--type=master", "--skip-plan-approval"});
  const std::string part = file_card("Move the data", {"--parent", master});
  ctl({"card", "start", master});
  BOOST_TEST(field(wait_at(master, "decision"), "waiting/card") == part);
  BOOST_TEST(has(ctl({"status", master}), "Waiting for you on subcard #2"));
  ctl({"answer", master, "USE_SQLITE"});
  BOOST_TEST(eventually([&] { return fact(part, "resolution") == "done"; }));
  BOOST_TEST(has(fact(part, "body"), "USE_SQLITE"));
}

BOOST_FIXTURE_TEST_CASE(subcards_keep_up_with_their_masterplan, Board) {
  start(no_agents);
  const std::string master = file_card("Migrate", {"--type=master", "--contract=off"});
  const std::string first = file_card("Part A", {"--parent", master});
  file_card("Part B", {"--parent", master, "--blocked-by", first});
  ctl({"card", "move", master, "prepare"});
  BOOST_TEST(listed("stage") == "prepare prepare prepare");
  ctl({"card", "move", master, "doing"});
  const std::string late = file_card("Part C", {"--parent", master});
  BOOST_TEST(has(refusal_of({"card", "move", master, "review"}), "3 (Part B)"));
  BOOST_TEST(listed("stage") == "doing doing doing doing");

  ctl({"card", "move", late, "closed"});
  ctl({"card", "move", master, "inbox"});
  BOOST_TEST(listed("stage", {"--all"}) == "inbox inbox inbox closed");
  BOOST_TEST(has(lower_ascii(fact(first, "body")), "doing"));
  ctl({"card", "move", master, "prepare"});
  ctl({"card", "move", master, "closed"});
  BOOST_TEST(listed("resolution", {"--all"}) == "dropped with-masterplan with-masterplan dropped");
  BOOST_TEST(has(lower_ascii(fact(first, "body")), "prepare"));
}

BOOST_FIXTURE_TEST_CASE(deleting_takes_the_subcards_and_leaves_linked_cards, Board) {
  start(no_agents);
  const std::string master = file_card("Migrate", {"--type=master"});
  const fs::path file = fact(file_card("Part A", {"--parent", master}), "path");
  file_card("Part B", {"--parent", master});
  const std::string linked = file_card("Announce it", {"--blocked-by", master});
  BOOST_TEST(
      has(field(json({"card", "delete", master}, bad_usage), "error/message"), "2 subcards"));
  BOOST_TEST(eventually([&] { return is_there(file); }));
  BOOST_TEST(has(ctl({"card", "delete", master, "--yes"}), "2 subcards"));
  BOOST_TEST(listed("id", {"--all"}) == linked);
  BOOST_TEST(eventually([&] { return !is_there(file); }));

  ctl({"card", "restore", master});
  BOOST_TEST(listed("id") == "1 2 3 4");
  BOOST_TEST(eventually([&] { return is_there(file); }));
  ctl({"card", "start", master});
  ctl({"card", "delete", master, "--yes"}, refusal);
}

BOOST_FIXTURE_TEST_CASE(a_card_takes_its_attachments_to_another_project, Board) {
  start(no_agents);
  const std::string picture("\x89PNG\0\xFF", 6);
  write_file(beside("shot.png"), picture);
  const std::string id = file_card("Fix the layout", {"--attach", beside("shot.png")});
  const auto holds_the_picture = [&] {
    return read_file(fact(id, "attachments/0")).value_or("") == picture;
  };
  BOOST_TEST(eventually(holds_the_picture));
  const fs::path old_file = fact(id, "path");

  add_project("blog");
  BOOST_TEST(field(json({"card", "edit", id, "--project=blog"}), "project") == "blog");
  BOOST_TEST(has(fact(id, "attachments/0"), "/cards/blog/"));
  BOOST_TEST(eventually(
      [&] { return holds_the_picture() && is_there(fact(id, "path")) && !is_there(old_file); }));
  BOOST_TEST(listed("id").empty());
  BOOST_TEST(listed("id", {"--project=blog"}) == "1 2");
  ctl({"card", "start", id});
  BOOST_TEST(has(refusal_of({"card", "edit", id, "--project=shop"}), "only in inbox"));
}

BOOST_FIXTURE_TEST_CASE(what_is_said_reaches_the_agents_next_turn, Board) {
  start();
  script("executor", {"hold; work; review", "review"});
  const std::string id = begin_card({"--type=agent"});
  await_hold();
  BOOST_TEST(has(ctl({"say", id, "KEEP_THE_OLD_NAME"}), "next turn"));
  release();
  wait_done(id);
  BOOST_TEST(has(prompt("executor", 2), "KEEP_THE_OLD_NAME"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
