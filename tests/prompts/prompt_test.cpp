#include "effects/prompts/prompt.hpp"

#include "effects/cards/card_file.hpp"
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
    return prompt_for(card, plan, [](const Blob& blob) { return blob.id; });
  }

  void give(FeedbackKind kind, const std::string& text, bool heard) {
    card.progress.with(Role::executor)
        .feedback.push_back({{Role::executor, kind, {"", Blob{text}}}, heard});
  }

  rules::Card card;
  Plan plan{.truths = {"THE_TRUTH"}, .artifacts = {{"cart.py", 5, {"total"}}}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(prompts, Briefed)

BOOST_AUTO_TEST_CASE(every_role_is_named_first_and_gets_the_card_as_it_is) {
  for (const Role role : {Role::planner, Role::executor, Role::verifier}) {
    const std::string text = prompt(role);
    BOOST_TEST(text.starts_with("Grid role: " + std::string(name_of(role)) + "\n"));
    BOOST_TEST(has(text, "Sum {{checks}} prices."));
    BOOST_TEST(has(text, "/worktrees/7"));
    BOOST_TEST(!has(text, "\n\n\n"));
  }
}

BOOST_AUTO_TEST_CASE(the_examples_in_a_prompt_are_reports_that_grid_accepts) {
  const auto example = [&](Role role) {
    const std::string text = prompt(role);
    const std::size_t start = text.find('\n', text.rfind("````markdown"));
    return must(parse_report(text.substr(start, text.rfind("````") - start)));
  };
  BOOST_TEST(example(Role::planner).plan.key_links.size() == 1U);
  BOOST_TEST(example(Role::verifier).verdict == Verdict::pass);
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
