#include "tests/prompts/briefed.hpp"

#include "events/support/text.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(prompts, Briefed)

BOOST_AUTO_TEST_CASE(every_role_is_named_first_and_gets_the_card_as_it_is) {
  card.progress.messages = {{"", Blob{"THE_MESSAGE"}}};
  around.attachments = {"/cards/7.files/shot.png"};
  for (const Role role :
       {Role::planner, Role::executor, Role::verifier, Role::reviewer, Role::deliverer}) {
    const std::string text = prompt(role);
    BOOST_TEST(text.starts_with("Grid role: " + std::string(name_of(role)) + "\n"));
    BOOST_TEST(has(text, "Sum {{checks}} prices."));
    const bool is_a_judge = role == Role::verifier || role == Role::reviewer;
    BOOST_TEST(bool(has(text, "/worktrees/7")) != is_a_judge);
    BOOST_TEST(has(text, "THE_MESSAGE"));
    BOOST_TEST(has(text, "/cards/7.files/shot.png"));
    BOOST_TEST_MESSAGE(text);
    BOOST_TEST(!has(text, "\n\n\n"));
  }
}

BOOST_AUTO_TEST_CASE(the_examples_in_a_prompt_are_reports_that_grid_accepts) {
  BOOST_TEST(example(Role::planner).plan.key_links.size() == 1U);
  BOOST_TEST(example(Role::verifier).verdict == Verdict::pass);
  BOOST_TEST(example(Role::debugger).hypothesis.value().result == Outlook::confirmed);
  BOOST_TEST(example(Role::ux_auditor).score.value() == 72U);
  BOOST_TEST(example(Role::synthesizer).findings.at(0).is_complete);
  BOOST_TEST(missing_from_example(Role::upscaler) == "");
  BOOST_TEST(example(Role::reviewer).findings.at(0).severity == Severity::critical);
  card.config.edit().role = TypeRole::master;
  BOOST_TEST(example(Role::planner).subcards.at(1).blocked_by.size() == 1U);
  BOOST_TEST(missing_from_example(Role::planner) == "");
  card.config.edit().manner = Manner::guided;
  BOOST_TEST(missing_from_example(Role::planner) == "");
  card.config.edit().manner = Manner::research;
  BOOST_TEST(missing_from_example(Role::planner) == "");
  BOOST_TEST(missing_from_example(Role::executor) == "");
}

BOOST_AUTO_TEST_CASE(a_planner_is_asked_for_a_reproduction_unless_it_is_no_bug) {
  for (const std::string type : {"auto", "bug", "feature"}) {
    card.type = type;
    BOOST_TEST(bool(has(prompt(Role::planner), "## Reproduction")) == (type != "feature"));
  }
}

BOOST_AUTO_TEST_CASE(a_planner_hears_of_a_few_open_cards_the_nearest_first) {
  card.id = 1;
  card.stage = Stage::prepare;
  rules::World world{rules::Globals{}};
  world.restore(card);
  world.restore({.id = 2, .title = "Empty the cart"});
  world.restore({.id = 3, .title = "Pay", .blocked_by = {1}});
  world.restore({.id = 4, .title = "Add a cart", .stage = Stage::closed});
  for (CardId id = 5; id < 100; ++id) world.restore({.id = id, .title = "Other"});

  around = circumstances_of(world, card, "/cards");

  BOOST_TEST(around.related.size() == 20U);
  BOOST_TEST(has(prompt(Role::planner),
                 "- Card 3 (inbox, waits for this card): Pay\n"
                 "- Card 2 (inbox): Empty the cart\n- Card 99"));
}

BOOST_AUTO_TEST_CASE(a_guided_executor_gets_the_steps_up_to_the_next_of_the_persons) {
  const std::string steps =
      "## Steps\n- [x] (you) A\n- [ ] (grid) B\n- [x] (you) C\n"
      "- [ ] (grid) D\n- [ ] (you) E\n- [ ] (grid) F\n";
  card.text = {{card_text(steps)}, markdown::outline_of(steps)};
  card.config.edit().manner = Manner::guided;
  BOOST_TEST(has(prompt(Role::executor), "report:\n\n- Step 2: (grid) B\n- Step 4: (grid) D\n\n"));
}

BOOST_AUTO_TEST_CASE(an_executor_is_told_what_kind_of_card_it_has) {
  BOOST_TEST(!has(prompt(Role::executor), "# Your part"));
  card.run_of = 3;
  BOOST_TEST(has(prompt(Role::executor), "one run of card 3"));
  card.reverts = Reversal{4, "before", "approved", "after"};
  BOOST_TEST(has(prompt(Role::executor), "card 4, whose change is `git diff before after`"));

  const rules::Card part{.id = 8, .title = "Store", .resolution = Resolution::dropped};
  around.subcards = {&part};
  BOOST_TEST(has(prompt(Role::executor), "its subcards have ended"));
  BOOST_TEST(has(prompt(Role::executor), "- Card 8 (dropped): Store"));

  const rules::Card master{.id = 5, .text = {{card_text("BIG_GOAL\n## Plan\nBIG_PLAN\n")}}};
  around.masterplan = &master;
  BOOST_TEST(has(prompt(Role::executor), "BIG_GOAL\n## Plan\nBIG_PLAN"));
  BOOST_TEST_MESSAGE(prompt(Role::executor));
}

BOOST_AUTO_TEST_CASE(a_types_prompt_goes_to_the_cards_first_agent) {
  around.type_prompt = "THE_TYPE";
  BOOST_TEST(has(prompt(Role::planner), "THE_TYPE"));
  BOOST_TEST(has(prompt(Role::executor), "THE_TYPE"));
  card.progress.plan.emplace();
  BOOST_TEST(!has(prompt(Role::executor), "THE_TYPE"));
}

BOOST_AUTO_TEST_CASE(findings_to_fix_reach_the_executor) {
  give(FeedbackKind::changes, "See them", false);
  card.progress.of(Role::executor).feedback.back().given.findings = {
      {Severity::critical, {"", Blob{"THE_TITLE"}}, "cart.py", 4, {"", Blob{"THE_DETAIL"}}}};
  BOOST_TEST(has(prompt(Role::executor), "`cart.py:4`:\n```\nTHE_TITLE\nTHE_DETAIL\n"));
}

BOOST_AUTO_TEST_CASE(a_deliverer_gets_the_instructions_and_what_landed) {
  card.config.edit().settings.deliver_instructions = Blob{"Tag the release."};
  card.progress.delivered = WorkDelivered{Delivery::merge, "trunk", "approved", "before", "after"};
  BOOST_TEST(has(prompt(Role::deliverer), "Tag the release."));
  BOOST_TEST(has(prompt(Role::deliverer), "on `trunk` at commit after"));
}

BOOST_AUTO_TEST_CASE(an_executor_is_told_what_it_is_held_to_and_which_sections_it_owes) {
  BOOST_TEST(has(prompt(Role::executor), "`cart.py`, at least 5 lines, exporting total"));
  BOOST_TEST(has(prompt(Role::executor), "### How to verify"));
  card.config.edit().stages = {Stage::doing};
  BOOST_TEST(has(prompt(Role::executor), "### How to verify"));
}

BOOST_AUTO_TEST_CASE(an_agent_is_told_of_its_sandbox_and_what_that_refuses) {
  Account account{.network = true, .sandbox = Sandbox::bubblewrap};
  around.account = &account;
  card.config.edit().settings.allow_hosts = {"localhost:5432"};
  for (const Role role : {Role::planner, Role::executor, Role::verifier, Role::ux_auditor}) {
    BOOST_TEST(has(prompt(role), "in a sandbox"));
    BOOST_TEST(has(prompt(role), "package registries, `localhost:5432`"));
  }
  card.config.edit().settings.allow_hosts = {"*"};
  BOOST_TEST(!has(prompt(Role::executor), "package registries"));
  account.network = false;
  BOOST_TEST(has(prompt(Role::executor), "no network"));
  account.sandbox = Sandbox::off;
  BOOST_TEST(!has(prompt(Role::executor), "sandbox"));
}

BOOST_AUTO_TEST_CASE(only_a_card_with_tasks_is_told_to_tick_them) {
  for (const Manner manner : {Manner::build, Manner::research}) {
    card.config.edit().manner = manner;
    card.text.outline.tasks = {false};
    BOOST_TEST(has(prompt(Role::executor), "card tick 7"));
    card.text.outline.tasks = {};
    BOOST_TEST(!has(prompt(Role::executor), "card tick"));
  }
}

BOOST_AUTO_TEST_CASE(only_the_last_report_of_the_work_is_told) {
  const std::string reports =
      "## Review\n### How to verify\nOLD\n## Review\n### How to verify\nNEW\n";
  card.progress.last_report = blob("");
  card.text.file = blob(card_text("## Review\nTHE_AUTHORS\n" + reports));
  BOOST_TEST(!has(prompt(Role::verifier), "OLD"));

  card.progress.plan.emplace();
  card.text.file = blob(card_text("## Review\nTHE_AUTHORS\n## Plan\nDo it.\n" + reports));
  BOOST_TEST(!has(prompt(Role::verifier), "OLD"));
  BOOST_TEST(has(prompt(Role::verifier), "NEW"));
  BOOST_TEST(has(prompt(Role::verifier), "THE_AUTHORS"));
  BOOST_TEST(!has(prompt(Role::executor), "NEW"));
  BOOST_TEST(has(prompt(Role::executor), "THE_AUTHORS"));
}

BOOST_AUTO_TEST_CASE(a_retry_is_not_told_of_what_is_solved) {
  const Finding stub{.kind = FindingKind::unwired, .file = "a.py", .reason = {"THE_SOLVED_GAP"}};
  const Finding red{.kind = FindingKind::tests_failed, .reason = {"THE_STUBBORN_GAP"}};
  std::vector<rules::Feedback>& feedback = card.progress.of(Role::executor).feedback;
  give(FeedbackKind::answer, "THE_ANSWER", true);
  give(FeedbackKind::repair, "THE_WRONG_HEADING", true);
  give(FeedbackKind::repair, "THE_FIRST_CHECK", true);
  feedback.back().given.details = {stub, red};
  card.progress.verification = Verification{.gaps = {red}};
  BOOST_TEST(has(prompt(Role::executor), "THE_STUBBORN_GAP"));
  BOOST_TEST(!has(prompt(Role::executor), "THE_SOLVED_GAP"));
  BOOST_TEST(!has(prompt(Role::executor), "THE_WRONG_HEADING"));

  card.progress.verification = Verification{};
  BOOST_TEST(!has(prompt(Role::executor), "THE_FIRST_CHECK"));
  BOOST_TEST(has(prompt(Role::executor), "THE_ANSWER"));
}

BOOST_AUTO_TEST_CASE(an_executor_is_to_ask_when_the_base_fails_too) {
  card.progress.verification = Verification{.tests = TestResult::failed};
  BOOST_TEST(!has(prompt(Role::executor), "# The base fails too"));
  card.progress.verification->tests = TestResult::failed_on_base_too;
  BOOST_TEST(has(prompt(Role::executor), "# The base fails too"));
  BOOST_TEST(!has(prompt(Role::verifier), "# The base fails too"));
  card.progress.accepts_red_base = true;
  BOOST_TEST(!has(prompt(Role::executor), "# The base fails too"));
}

BOOST_AUTO_TEST_CASE(a_failure_that_the_base_has_too_is_shown_but_not_given_as_a_task) {
  const Finding red{.kind = FindingKind::tests_failed, .reason = {"THE_FAILURE"}};
  card.progress.verification = Verification{.gaps = {red}, .tests = TestResult::failed_on_base_too};
  give(FeedbackKind::repair, "Gaps", false);
  std::vector<Finding>& gaps = card.progress.of(Role::executor).feedback.back().given.details;
  gaps = {red};
  BOOST_TEST(has(prompt(Role::executor), "THE_FAILURE"));
  BOOST_TEST(!has(prompt(Role::executor), "# What to do now"));

  gaps.push_back({.kind = FindingKind::unwired, .reason = {"ITS_OWN_GAP"}});
  const std::string text = prompt(Role::executor);
  BOOST_TEST(text.find("ITS_OWN_GAP") < text.find("# The base fails too"));
  BOOST_TEST(text.find("THE_FAILURE") > text.find("# The base fails too"));
}

BOOST_AUTO_TEST_CASE(a_planner_hears_of_done_work_only_if_it_can_land) {
  card.id = 1;
  card.stage = Stage::prepare;
  rules::Card left{.id = 2, .stage = Stage::closed, .resolution = Resolution::done};
  left.kept_branch = "grid/2";
  left.progress.approval.emplace();
  left.progress.verification.emplace();
  rules::Card unchanged = left;
  unchanged.id = 3;
  unchanged.progress.verification->is_empty = true;
  rules::World world{rules::Globals{}};
  for (const rules::Card& each : {card, left, unchanged}) world.restore(each);

  around = circumstances_of(world, card, "/cards");

  BOOST_TEST_REQUIRE(around.unmerged.size() == 1U);
  BOOST_TEST(has(prompt(Role::planner), "on the branch `grid/2`"));
}

BOOST_AUTO_TEST_CASE(open_feedback_comes_before_what_was_tried) {
  give(FeedbackKind::repair, "OLD_GAP", true);
  give(FeedbackKind::repair, "NEW_GAP", false);
  const std::string text = prompt(Role::executor);
  BOOST_TEST(text.find("NEW_GAP") < text.find("# What came before"));
  BOOST_TEST(has(text.substr(text.find("# What came before")), "OLD_GAP"));
}

BOOST_AUTO_TEST_CASE(a_shortened_prompt_keeps_the_goal_the_plan_and_what_people_said) {
  give(FeedbackKind::repair, "OLD_GAP", true);
  give(FeedbackKind::answer, "THE_ANSWER", true);
  card.progress.of(Role::executor).compress = true;
  card.progress.plan.emplace();

  const std::string text = prompt(Role::executor);

  for (const char* kept : {"prices.", "THE_PLAN", "- [ ] One", "THE_ANSWER",
                           "other sections of the card (1 left out)"}) {
    BOOST_TEST(has(text, kept));
  }
  BOOST_TEST(!has(text, "THE_REST"));
  BOOST_TEST(!has(text, "OLD_GAP"));
}

BOOST_AUTO_TEST_CASE(the_levels_begin_at_80_90_and_95_percent) {
  using enum ContextLevel;
  const std::pair<std::uint32_t, ContextLevel> cases[] = {
      {159'999, normal},     {160'000, warning},    {165'000, warning},  {179'999, warning},
      {180'000, compressed}, {189'999, compressed}, {190'000, emergency}};
  for (const auto& [tokens, level] : cases) BOOST_TEST(level_of(tokens, 200'000) == level);
}

BOOST_AUTO_TEST_CASE(the_fuller_the_window_the_more_is_cut_and_routine_text_goes_first) {
  card.progress.plan.emplace();
  card.notes = {{said("THE_NOTE")}};
  around.context_window = 20'000;
  const std::string bare = card.text.file.id + "\n## Chatter\n";
  card.text.file = blob(bare);
  const std::size_t least = prompt(Role::executor).size();
  const auto filled_to = [&](std::size_t percent) {
    std::string chatter;
    while (least + chatter.size() < 800 * percent + 100) chatter += "é";
    card.text.file = blob(bare + chatter);
    return fitted(Role::executor);
  };

  const Prompt warned = filled_to(85);
  BOOST_TEST(warned.context.level == ContextLevel::warning);
  BOOST_TEST(warned.context.tokens == (warned.text.size() + 3) / 4);
  BOOST_TEST(warned.context.left_out.empty());

  for (const auto& [percent, left] : {std::pair{90U, 16'000U}, {95U, 12'000U}, {400U, 12'000U}}) {
    const Prompt cut = filled_to(percent);
    BOOST_TEST(!cut.refusal.has_value());
    BOOST_TEST(cut.context.tokens_before / 200 == percent);
    BOOST_TEST(cut.context.tokens < left);
    BOOST_TEST(cut.context.tokens > left - 200);
    BOOST_TEST(check_text(cut.text, "it").has_value());
    for (const char* kept : {"prices.", "THE_PLAN", "THE_REST", "THE_NOTE", "card (1 shortened)"}) {
      BOOST_TEST(has(cut.text, kept));
    }
  }
}

BOOST_AUTO_TEST_CASE(history_is_cut_only_once_it_has_been_summarized_and_failures_go_first) {
  around.context_window = 10'000;
  around.learnings = {{.id = 3, .text = "THE_LEARNING"}};
  BOOST_TEST(fitted(Role::executor).learnings.size() == 1U);
  give(FeedbackKind::answer, "THE_ANSWER", true);
  for (int i = 0; i < 40; ++i) {
    give(FeedbackKind::repair, "GAP_" + std::to_string(i) + std::string(3000, '.'), true);
  }
  give(FeedbackKind::repair, "THE_OPEN_GAP", false);
  BOOST_TEST(fitted(Role::executor).refusal.value() == Ending::needs_summary);

  const Prompt summarizing = fitted(Role::summarizer);
  BOOST_TEST(!summarizing.refusal.has_value());
  BOOST_TEST(summarizing.context.tokens < 6000U);
  BOOST_TEST(has(summarizing.text, "THE_ANSWER"));

  card.progress.history.summarizing = rules::Summarizing::done;
  card.progress.history.summary = blob("THE_SUMMARY");
  const Prompt after = fitted(Role::executor);
  BOOST_TEST(!after.refusal.has_value());
  BOOST_TEST(after.context.tokens <= 8000U);
  BOOST_TEST(after.learnings.empty());
  for (const char* kept : {"THE_SUMMARY", "THE_ANSWER", "THE_OPEN_GAP", "GAP_39", "THE_PLAN"}) {
    BOOST_TEST(has(after.text, kept));
  }
  BOOST_TEST(!has(after.text, "GAP_0"));
}

BOOST_AUTO_TEST_CASE(a_goal_is_never_cut_whatever_its_headings) {
  around.context_window = 10'000;
  card.progress.plan.emplace();
  card.text.file = blob(card_text("## Notes\n" + std::string(40'000, 'a') + "\n## Plan\nDo it.\n"));
  const Prompt refused = fitted(Role::executor);
  BOOST_TEST(refused.refusal.value() == Ending::prompt_too_large);
  BOOST_TEST(has(describe_refusal(refused), "context_window"));
  BOOST_TEST(!fitted(Role::summarizer).refusal.has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
