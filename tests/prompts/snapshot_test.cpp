// Each role's whole prompt for a lifelike card. After a change that is meant, run these with
// GRID_UPDATE_SNAPSHOTS=1, and read the difference as the agent would.

#include <cstdlib>

#include "tests/prompts/briefed.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

constexpr const char* goal = "Let shoppers enter a discount code in the cart.\n";
constexpr const char* directive = R"(
## Directive
A shopper can enter one code, and sees the reduced total. An unknown code is refused with a reason.
)";
constexpr const char* planning = R"(
## Plan
Look the code up in `codes` of src/store.py, and apply it in `total(lines, code)` of src/cart.py.

## Tasks
- [ ] Apply a code to the total, with tests

## Related
tests/test_cart.py shows how carts are built.

## Decision
> May codes be combined?

Ada answered:
> No, one for each order.
)";
constexpr const char* review = R"(
## Review
### Summary
The cart takes a code.
### Changes
src/cart.py applies it.
### How to verify
`make test` passes.
### Risks
None.
)";

struct Shop : Briefed {
  Shop() {
    card.title = "Let shoppers enter a discount code in the cart";
    card.type = "auto";
    card.goal = blob(goal);
    card.tree->place.branch = "grid/7-discount-code";
    plan = {};
    around.account = &account;
    write(goal);
  }

  void write(const std::string& more) {
    body += more;
    card.text = {blob(card_text(body)), markdown::outline_of(body)};
  }

  void scout() {
    card.progress.groundwork.scout_report =
        blob("## Ground\n### Where the work lies\nsrc/cart.py:12 sums the lines.\n");
  }

  void direct() {
    scout();
    write(directive);
    card.progress.groundwork.directive = rules::Directive::written;
    around.learnings = {{4, LearningGroup::failure_patterns, "src/cart.py counts in cents", 3}};
  }

  void make_plan() {
    direct();
    write(planning);
    card.progress.plan.emplace();
    plan = {.files = {"src/cart.py"},
            .tasks = {{.verify = "make test-cart", .done = "SAVE10 takes a tenth off"}},
            .truths = {"A total is never below zero"},
            .changes_tests = {"tests/test_cart.py::test_receipt"}};
    card.notes = {{said("The store is seeded by tests/fixtures.py")}};
    card.progress.history.lessons = {
        {LearningGroup::codebase_patterns, said("Errors for shoppers are ShopError")}};
  }

  void finish() {
    make_plan();
    write(review);
    around.learnings = {};
    card.progress.verification = Verification{.status = Status::clear,
                                              .tests = TestResult::passed,
                                              .commit = "c0ffee1234",
                                              .base = "ba5e567890"};
    card.progress.verification->proof = Proof{
        .runners = {Runner::pytest},
        .passed = 14,
        .base_passed = 12,
        .proving = {2,
                    said("tests/test_cart.py::test_code\ntests/test_cart.py::test_unknown_code")},
        .mutants_caught = 3,
        .mutants_tried = 4,
        .survivors = {{"src/cart.py", 14, said("`max(0, total)` became `max(1, total)`")}},
        .not_shown = {Omission::no_check_commands}};
  }

  void expect(Role role, const std::string& variant = {}) {
    const std::string name = std::string(name_of(role)) + variant + ".txt";
    const fs::path file = source_folder() / "tests/prompts/snapshots" / name;
    const std::string text = prompt(role);
    if (std::getenv("GRID_UPDATE_SNAPSHOTS") != nullptr) write_file(file, text);
    BOOST_TEST((text == content_of(file)), name << " differs; the prompt is now:\n" << text);
    BOOST_TEST(text.starts_with("Grid role: " + std::string(name_of(role)) + "\n"));
  }

  Account account{.network = true, .sandbox = Sandbox::bubblewrap};
  std::string body;
  rules::Card part{.id = 8,
                   .title = "Look codes up in the store",
                   .text = {blob(card_text("Add `codes`.\n\n## Tasks\n- [ ] Add it\n"))},
                   .stage = Stage::doing};
};

FeedbackGiven failed_tests() {
  return {.role = Role::executor,
          .kind = FeedbackKind::repair,
          .message = {"Grid's checks found gaps."},
          .details = {{.kind = FindingKind::tests_failed,
                       .reason = {"The tests fail:", blob("test_cart.py:9: -500 != 0")}}}};
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(snapshots, Shop)

BOOST_AUTO_TEST_CASE(before_the_work) {
  expect(Role::scout);
  scout();
  card.mission.emplace().course.upscaling = Upscaling::research;
  expect(Role::upscaler);
  card.mission->course.upscaling = Upscaling::light;
  expect(Role::upscaler, "-light");
  direct();
  expect(Role::planner);
  card.config.edit().role = TypeRole::master;
  expect(Role::planner, "-masterplan");
}

BOOST_AUTO_TEST_CASE(a_repair) {
  make_plan();
  card.progress.of(Role::executor).feedback = {{failed_tests()}};
  card.progress.messages = {said("Codes should ignore letter case.")};
  expect(Role::executor);
  expect(Role::summarizer);
}

BOOST_AUTO_TEST_CASE(after_the_work) {
  finish();
  expect(Role::reviewer);
  expect(Role::verifier);
  card.config.edit().settings.deliver_instructions = blob("Tag the release.");
  card.progress.delivered =
      WorkDelivered{Delivery::merge, "trunk", "c0ffee1234", "ba5e567890", "c0ffee1234"};
  expect(Role::deliverer);
}

BOOST_AUTO_TEST_CASE(a_hearing_of_excuses) {
  finish();
  card.stage = Stage::doing;
  Verification& found = *card.progress.verification;
  found.gaps = {{FindingKind::tests_removed,
                 "tests/test_sale.py",
                 4,
                 {"a test is deleted:", blob("test_flat_sale")}}};
  found.excuses = {{{FindingKind::tests_removed}, said("Codes replace the flat sale.")}};
  expect(Role::verifier, "-excuses");
}

BOOST_AUTO_TEST_CASE(a_masterplan) {
  make_plan();
  part.notes = {{said("Codes are kept in upper case")}};
  part.last_tip = "dead567890";
  part.progress.of(Role::executor).feedback = {{failed_tests(), true}};
  part.progress.waves.escalated = GapsEscalated{{"Its repairs are spent."}, failed_tests().details};
  around.subcards = {&part};
  around.stuck = &part;
  card.progress.waves.gaps = GapsTaken{1, part.id};
  expect(Role::planner, "-gaps");
  BOOST_TEST(example(Role::planner).subcards.size() == 1U);

  part.resolution = Resolution::done;
  expect(Role::integrator);

  const rules::Card master = card;
  card = {.id = 9,
          .title = "Show the reduced total",
          .text = {blob(card_text("Show it in web/cart.js.\n\n## Tasks\n- [ ] Show it\n"))},
          .config = master.config,
          .tree = master.tree};
  card.config.edit().stages = {Stage::doing};
  card.text.outline.tasks = {false};
  around.masterplan = &master;
  plan = {};
  expect(Role::executor, "-subcard");
}

BOOST_AUTO_TEST_CASE(a_diagnosis) {
  card.title = "A total with a code is one cent too high";
  card.text.file = blob(card_text(""));
  card.progress.groundwork.hypotheses = {{said("The store keeps the wrong rate"),
                                          said("Printed the rate of SAVE10"), said("It is 0.10"),
                                          Outlook::ruled_out}};
  expect(Role::debugger);
  BOOST_TEST(has(prompt(Role::planner), "The store keeps the wrong rate"));
}

BOOST_AUTO_TEST_CASE(a_blind_audit) {
  finish();
  card.server_url = "http://127.0.0.1:4100";
  expect(Role::ux_auditor);
  for (const char* hidden : {"src/", "Directive", "/worktrees", "ShopError", "c0ffee"}) {
    BOOST_TEST(!has(prompt(Role::ux_auditor), hidden));
  }
}

BOOST_AUTO_TEST_CASE(a_refinement) {
  const rules::Card work = card;
  around.inspected = &work;
  card.id = 10;
  card.title = "Refine the shop";
  card.goal.reset();
  card.text.file = blob(card_text("Look hardest at the cart.\n"));
  card.errand = Errand::refine;
  card.server_url = "http://127.0.0.1:4100";
  rules::Card looker{.id = 11, .title = "Inspect its looks", .errand = Errand::visual_inspector};
  looker.progress.inspection.ended = InspectionEnded{.problem = Note{"It ran out of time."}};
  rules::Card user{.id = 12, .title = "Persona: a first-time visitor", .errand = Errand::persona};
  user.progress.inspection.ended = InspectionEnded{
      blob("## Findings\nI could not pay.\n\n```grid\nfindings: [{title: Pay does nothing}]\n```")};
  around.subcards = {&looker, &user};
  around.attachments = {"/cards/shop/10.files/pay-clicked.png"};
  expect(Role::synthesizer);

  const rules::Card master = card;
  around.masterplan = &master;
  card = looker;
  expect(Role::visual_inspector);
  card = user;
  expect(Role::persona);
  BOOST_TEST(example(Role::persona).findings.at(0).is_complete);
  card = {.id = 13, .title = "Use all of it", .errand = Errand::e2e_exerciser};
  expect(Role::e2e_exerciser);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
