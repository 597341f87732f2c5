// Forks and audits of a masterplan and its subcards.

#include "tests/history/past.hpp"

namespace grid::test {
namespace {

class Family : public Past {
 public:
  /// Masterplan 1 has done subcard 2. Subcard 3 asks a question, and 4 waits for that.
  Family() {
    start();
    script("planner",
           {"plan 'subcards: [{key: a, title: Store them}, {key: b, title: Show them, blocked_by: "
            "[a]}, {key: c, title: Sell them, blocked_by: [b]}]'"});
    script("executor", {"if [ $GRID_CARD = 3 ]; then block 'ask: {class: architectural, question: "
                        "Where}'; else work; review; fi"});
    ctl({"card", "start", file_card("Gift cards", {"--type=master", "--skip-plan-approval"})});
    wait_at("1", "decision");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(families, Family)

BOOST_AUTO_TEST_CASE(a_subcards_fork_is_a_card_of_its_own_with_its_masterplans_code) {
  const Json fork = json({"fork", "4", "--at", last_seq()});
  BOOST_TEST(field(fork, "stage") == "inbox");
  BOOST_TEST(fork["parent"].is_null());
  BOOST_TEST(field(card("1"), "subcards") == "[2,3,4]");
  BOOST_TEST(has(git({"ls-tree", "--name-only", field(fork, "origin/commit")}), "card2.py"));
}

BOOST_AUTO_TEST_CASE(a_masterplans_fork_has_forks_of_its_open_subcards) {
  BOOST_TEST(field(json({"fork", "1", "--at", last_seq()}), "subcards") == "[6,7]");
  BOOST_TEST(field(card("6"), "origin/card") == "3");
  BOOST_TEST(field(card("7"), "blocked_by") == "[6]");

  ctl({"card", "start", "5"});
  wait_at("5", "plan");
  ctl({"approve", "5"});
  wait_at("5", "review");
  ctl({"approve", "5"});
  wait_done("5");
  BOOST_TEST(join(landed(), " ") == "README.md card2.py card6.py card7.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE(a_masterplans_audit_holds_its_subcards_whether_they_delivered_or_not) {
  file_card("Nothing to do with it");
  const std::string report = ctl({"audit", "export", "--card=1", "--format=html"});
  for (const char* part : {"Store them", "Show them"}) BOOST_TEST(has(report, part));

  const std::string lines = ctl({"audit", "export", "--card=1", "--format=jsonl"});
  for (const char* title : {"Store them", "Show them", "Sell them"}) BOOST_TEST(has(lines, title));
  BOOST_TEST(!has(lines, "Nothing to do with it"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
