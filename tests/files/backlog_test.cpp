#include "effects/folder/backlog.hpp"

#include <boost/test/unit_test.hpp>

namespace grid::test {
namespace {

using Cards = std::vector<CardId>;

struct BusyCard {
  /// Card 1 changes, and is written at once, as often as it may in one spell.
  BusyCard() {
    for (int turn = 0; turn < Backlog::turns_per_spell; ++turn) {
      BOOST_TEST(backlog.add(1, now));
      BOOST_TEST(take() == Cards{1});
    }
  }

  Cards take() { return backlog.take(/*most=*/10, now); }

  Backlog backlog;
  Backlog::Instant now{std::chrono::hours(1)};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(pacing, BusyCard)

BOOST_AUTO_TEST_CASE(a_card_that_keeps_changing_is_written_once_a_spell_and_holds_no_other_up) {
  for (int spell = 0; spell < 3; ++spell) {
    BOOST_TEST(backlog.add(1, now));
    BOOST_TEST(!backlog.add(1, now));
    BOOST_TEST(backlog.add(2, now));
    BOOST_TEST(take() == Cards{2});

    now += Backlog::spell;
    BOOST_TEST((backlog.first() == now));
    BOOST_TEST(take() == Cards{1});
  }
  BOOST_TEST((backlog.first() == Backlog::Instant::max()));
}

BOOST_AUTO_TEST_CASE(after_a_quiet_spell_it_is_due_at_once_again) {
  now += Backlog::spell;
  for (int change = 0; change < 2; ++change) {
    backlog.add(1, now);
    BOOST_TEST(take() == Cards{1});
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
