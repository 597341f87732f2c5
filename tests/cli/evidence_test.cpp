#include "tests/support/evidence.hpp"

#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/mission.hpp"
#include "tests/support/check.hpp"

namespace grid::test {
namespace {

using namespace cli;

CardView done_card() {
  return {.id = 7,
          .title = "Add a cart",
          .stage = Stage::closed,
          .resolution = Resolution::done,
          .verification = rich_evidence(),
          .unfixed = decided_findings()};
}

std::string feed_of(const Event& event, bool is_verbose = false) {
  return render_feed({.records = {{.seq = 1, .event = event}}},
                     {.activity_columns = 80, .is_verbose = is_verbose});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(evidence)

BOOST_AUTO_TEST_CASE(a_summary_leads_with_the_evidence_and_lists_what_was_not_fixed) {
  BOOST_TEST(render_summary(done_card(), {}) ==
             "✓ Done: #7 Add a cart\n"
             "  Evidence  THE_SUMMARY (CLEAR)\n"
             "  Cost      unknown\n"
             "\nTests that prove the change\n  - test_cart.py::test_total\n"
             "\nTests that fail on the base too\n  - test_old.py::test_fax\n"
             "\nFlaky tests\n  - test_net.py::test_ping\n"
             "\nTests that the plan let change\n  - test_tax.py\n"
             "\nMutants that the proving tests missed\n  - cart.py:3: `<` became `<=`\n"
             "\nGaps that the verifier excused\n"
             "  - tests-removed:test_gift.py, for which the executor says: The card asks\n"
             "\nNot shown\n  - lint, since there is none\n"
             "\nFindings that were not fixed\n"
             "  - critical, dropped: cart.py:9: Overflow\n"
             "  - major, left to a follow-up card: Slow\n"
             "\nRead its result with: gridctl card show 7\n");
}

BOOST_AUTO_TEST_CASE(a_summary_cuts_a_long_list_and_the_card_does_not) {
  CardView card = done_card();
  card.verification->evidence->proving_tests.assign(30, "test_one");
  card.verification->evidence->proving_tests.emplace_back("test_last\x1B[2J");
  BOOST_TEST(has(render_summary(card, {}), "and more: gridctl card show 7"));
  BOOST_TEST(!has(render_summary(card, {}), "test_last"));
  BOOST_TEST(has(render_card(card, {}), "test_last"));
  BOOST_TEST(!has(render_card(card, {}), "\x1B"));
}

BOOST_AUTO_TEST_CASE(a_gap_is_shown_with_its_excuse_and_who_accepted_it) {
  CardView card = done_card();
  card.verification->gaps = {{FindingKind::unproved, "a.py", 2, "no test", "It is a log line"}};
  BOOST_TEST(has(render_summary(card, {}), "Gaps that a person accepted\n  - unproved:a.py"));
  card.resolution.reset();
  BOOST_TEST(has(render_card(card, {}),
                 "\nGaps\n  - a.py:2: no test\n    The executor says: It is a log line\n"));
}

BOOST_AUTO_TEST_CASE(a_missions_status_has_the_evidence_and_the_findings) {
  const std::string text = render_mission({.head = {done_card()}}, {}, {});
  BOOST_TEST(has(text, "THE_SUMMARY"));
  BOOST_TEST(has(text, "critical, dropped: cart.py:9: Overflow"));
}

BOOST_AUTO_TEST_CASE(narrow_runs_are_only_in_the_verbose_feed_and_are_no_failures) {
  for (const Purpose purpose : {Purpose::new_tests, Purpose::without_source, Purpose::mutant}) {
    const CommandRan ran{{.purpose = purpose, .status = 1}};
    BOOST_TEST(feed_of(ran) == "");
    BOOST_TEST(feed_of(ran, true).starts_with("  · The new tests"));
  }
  BOOST_TEST(has(feed_of(CommandRan{{.purpose = Purpose::mutant}}, true), "noticed nothing"));
  BOOST_TEST(feed_of(CommandRan{{.purpose = Purpose::old_tests, .status = 1}}).starts_with("  ✗"));
}

BOOST_AUTO_TEST_CASE(the_feed_follows_an_excuse_from_the_report_to_the_verdict) {
  const GapName gap{FindingKind::unproved, "a.py"};
  BOOST_TEST(has(feed_of(WorkReported{.excuses = {{gap, {"A log line"}}}}),
                 "its excuse for unproved:a.py: A log line"));
  BOOST_TEST(has(feed_of(WorkJudged{.verdict = Verdict::pass, .accepted = {gap}}),
                 "it accepts the excuse for unproved:a.py"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
