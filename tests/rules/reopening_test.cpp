// Cards that come back from Closed.

#include "tests/rules/board.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(reopening, Board)

using enum Stage;

BOOST_AUTO_TEST_CASE(a_masterplan_brings_back_the_subcards_that_closed_with_it) {
  with_no_agents();
  const CardId master = file({.type = "master"});
  const CardId dropped = file({.parent = master});
  when(MoveCard{.to = closed});
  const CardId carried = file({.parent = master});
  for (const Stage to : {inbox, prepare}) {
    on(master).when(MoveCard{.to = closed});
    when(MoveCard{.to = to});
    BOOST_TEST((stage_of(carried) == to && stage_of(dropped) == closed));
  }
}

BOOST_AUTO_TEST_CASE(a_done_card_stays_done_until_it_starts_again) {
  given_mission();
  play_on();
  when(MoveCard{.to = inbox});
  when(MoveCard{.to = closed});
  BOOST_TEST((card().resolution == Resolution::done));

  for (const Stage to : {inbox, prepare, inbox, closed}) when(MoveCard{.to = to});
  BOOST_TEST((card().resolution == Resolution::dropped));
}

BOOST_AUTO_TEST_CASE(a_card_is_reopened_with_all_that_was_asked_or_not_at_all) {
  const CardId own = file();
  const CardId added = file();
  file({.pins = {{doing, "opus"}}, .blocked_by = CardIds{{own}}});
  when(MoveCard{.to = closed});
  BOOST_TEST(refusal(ReopenCard{{.changes = {.account = "nobody"}}}) == "unknown_account");
  BOOST_TEST((card().stage == closed));

  const CardChanges changes{.difficulty = Difficulty::easy, .blocked_by = CardIds{{added}}};
  when(ReopenCard{{.changes = changes}, /*start=*/true});
  BOOST_TEST((card().stage == prepare && card().options.pins.size() == 1));
  BOOST_TEST(card().blocked_by == (std::vector{own, added}));
  BOOST_TEST(refusal(ReopenCard{}) == "not_closed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
