#include "effects/prompts/prompt.hpp"

#include "effects/cards/card_file.hpp"
#include "rules/card/types.hpp"
#include "tests/support/check.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {
namespace {

/// Here a blob's id is its text.
struct Briefed {
  Briefed() {
    card.id = 7;
    card.title = "Add a cart";
    card.text.file = {
        card_text("Sum {{checks}} prices.\n\n## Plan\nTHE_PLAN\n\n## Tasks\n- [ ] One\n\n## "
                  "Related\nTHE_REST\n")};
    card.fixed = {.settings = project_settings(), .stages = {Stage::doing, Stage::review}};
    card.tree = {{"grid/7-add-a-cart", "/worktrees/7", "base"}};
  }

  std::string prompt(Role role) {
    card.run = {{.role = role}};
    return prompt_for(card, plan, around, [](const Blob& blob) { return blob.id; });
  }

  void give(FeedbackKind kind, const std::string& text, bool heard) {
    card.progress.with(Role::executor)
        .feedback.push_back({{Role::executor, kind, {"", Blob{text}}}, heard});
  }

  Report example(Role role) {
    const std::string text = prompt(role);
    const std::size_t start = text.find('\n', text.rfind("````markdown"));
    return must(parse_report(text.substr(start, text.rfind("````") - start)));
  }

  /// The headings that the rules would miss in that example.
  std::string missing_from_example(Role role) {
    const std::string body = markdown::append_sections("", example(role).sections);
    return rules::missing_sections(card, role, markdown::outline_of(body));
  }

  rules::Card card;
  Circumstances around;
  Plan plan{.truths = {"THE_TRUTH"}, .artifacts = {{"cart.py", 5, {"total"}}}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(prompts, Briefed)

BOOST_AUTO_TEST_CASE(every_role_is_named_first_and_gets_the_card_as_it_is) {
  card.progress.messages = {{"", Blob{"THE_MESSAGE"}}};
  around.attachments = {"/cards/7.files/shot.png"};
  for (const Role role :
       {Role::planner, Role::executor, Role::verifier, Role::reviewer, Role::deliverer}) {
    const std::string text = prompt(role);
    BOOST_TEST(text.starts_with("Grid role: " + std::string(name_of(role)) + "\n"));
    BOOST_TEST(has(text, "Sum {{checks}} prices."));
    BOOST_TEST(has(text, "/worktrees/7"));
    BOOST_TEST(has(text, "THE_MESSAGE"));
    BOOST_TEST(has(text, "/cards/7.files/shot.png"));
    BOOST_TEST_MESSAGE(text);
    BOOST_TEST(!has(text, "\n\n\n"));
  }
}

BOOST_AUTO_TEST_CASE(the_examples_in_a_prompt_are_reports_that_grid_accepts) {
  BOOST_TEST(example(Role::planner).plan.key_links.size() == 1U);
  BOOST_TEST(example(Role::verifier).verdict == Verdict::pass);
  BOOST_TEST(example(Role::reviewer).findings.at(0).severity == Severity::critical);
  card.fixed.role = TypeRole::master;
  BOOST_TEST(example(Role::planner).subcards.at(1).blocked_by.size() == 1U);
  BOOST_TEST(missing_from_example(Role::planner) == "");
  card.fixed.manner = Manner::guided;
  BOOST_TEST(missing_from_example(Role::planner) == "");
  card.fixed.manner = Manner::research;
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
  rules::World world{rules::Commons{}};
  world.put_back(card);
  world.put_back({.id = 2, .title = "Empty the cart"});
  world.put_back({.id = 3, .title = "Pay", .blocked_by = {1}});
  world.put_back({.id = 4, .title = "Add a cart", .stage = Stage::closed});
  for (CardId id = 5; id < 100; ++id) world.put_back({.id = id, .title = "Other"});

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
  card.fixed.manner = Manner::guided;
  BOOST_TEST(has(prompt(Role::executor), "report:\n\n- Step 2: (grid) B\n- Step 4: (grid) D\n\n"));
}

BOOST_AUTO_TEST_CASE(an_executor_is_told_what_kind_of_card_it_has) {
  BOOST_TEST(!has(prompt(Role::executor), "# Your part"));
  card.run_of = 3;
  BOOST_TEST(has(prompt(Role::executor), "one run of card 3"));
  card.reverts = {4, "before", "approved", "after"};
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
  card.progress.with(Role::executor).feedback.back().given.findings = {
      {Severity::critical, {"", Blob{"THE_TITLE"}}, "cart.py", 4, {"", Blob{"THE_DETAIL"}}}};
  BOOST_TEST(has(prompt(Role::executor), "`cart.py:4`:\n```\nTHE_TITLE\nTHE_DETAIL\n"));
}

BOOST_AUTO_TEST_CASE(a_deliverer_gets_the_instructions_and_what_landed) {
  card.fixed.settings.deliver_instructions = Blob{"Tag the release."};
  card.progress.delivered = {Delivery::merge, "trunk", "approved", "before", "after"};
  BOOST_TEST(has(prompt(Role::deliverer), "Tag the release."));
  BOOST_TEST(has(prompt(Role::deliverer), "on `trunk` at commit after"));
}

BOOST_AUTO_TEST_CASE(an_executor_is_told_what_it_is_held_to_and_which_sections_it_owes) {
  BOOST_TEST(has(prompt(Role::executor), "`cart.py`, at least 5 lines, exporting total"));
  BOOST_TEST(has(prompt(Role::executor), "### How to verify"));
  card.fixed.stages = {Stage::doing};
  BOOST_TEST(!has(prompt(Role::executor), "### How to verify"));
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
  card.progress.with(Role::executor).compress = true;

  const std::string text = prompt(Role::executor);

  for (const char* kept :
       {"prices.", "THE_PLAN", "- [ ] One", "THE_ANSWER", "save room: Related"}) {
    BOOST_TEST(has(text, kept));
  }
  BOOST_TEST(!has(text, "THE_REST"));
  BOOST_TEST(!has(text, "OLD_GAP"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
