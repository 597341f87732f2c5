// Bisecting a batch, and taking turns at conflicts.

#include "rules/stages/merge_queue.hpp"

#include "tests/rules/board.hpp"

namespace grid::test {
namespace {

struct Merging : Board {
  CardId given_merging_card() {
    given_mission();
    play_until_step(StepKind::deliver);
    return id;
  }
  void conflicts_in(const std::string& file) {
    when(EndStep{.step = card().step->intent.step,
                 .obstacle = Obstacle::merge_conflict,
                 .conflicts = {file}},
         rules::engine());
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(merge_queue, Merging)

BOOST_AUTO_TEST_CASE(bisecting_lands_all_before_the_guilty_card) {
  constexpr std::size_t cards = 16;
  for (std::size_t innocent = 0; innocent <= cards; ++innocent) {
    rules::Bisection search(cards);
    std::size_t tests = 0;
    for (std::size_t count = search.next(); count != 0; count = search.next(), ++tests)
      count <= innocent ? search.land(count) : search.fail(count);
    BOOST_TEST(search.landed() == innocent);
    BOOST_TEST(tests <= (innocent == cards ? 1U : 5U));
  }
}

BOOST_AUTO_TEST_CASE(queueing_again_spends_no_retry) {
  given_merging_card();
  for (int time = 0; time < 10; ++time) step_meets(Obstacle::requeued);
  BOOST_TEST(card().is_in(StepKind::deliver));
}

BOOST_AUTO_TEST_CASE(accepted_red_tests_share_no_batch) {
  const CardId sound = given_merging_card();
  const CardId other = given_merging_card();
  given_mission();
  for (int time = 0; time < 3; ++time)
    check_finds({{FindingKind::tests_failed}}, TestResult::failed);
  when(approval());
  play_until_step(StepKind::deliver);

  BOOST_TEST(rules::may_share_a_batch(*world.card(sound), *world.card(other)));
  BOOST_TEST(!rules::may_share_a_batch(*world.card(sound), card()));
}

BOOST_AUTO_TEST_CASE(cards_that_clash_in_a_file_are_repaired_in_turn) {
  for (int card = 0; card < 3; ++card) given_merging_card();
  id = 2;
  conflicts_in("NEWS");
  id = 1;
  conflicts_in("NEWS");
  id = 3;
  conflicts_in("cart.py");

  BOOST_TEST(on(3).card().is_busy());
  BOOST_TEST(has(on(1).view().activity, "card 2 to resolve its conflict in NEWS"));
  on(2).play_on();
  on(1).proceed();
  BOOST_TEST(card().step.value().intent.merge_base);
}

BOOST_AUTO_TEST_CASE(one_that_stops_gives_its_turn_up) {
  given_merging_card();
  conflicts_in("NEWS");
  given_merging_card();
  conflicts_in("NEWS");
  BOOST_TEST(!card().is_busy());

  on(1).step_meets(Obstacle::fault);

  on(2).proceed();
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(conflicts_spend_no_repair_until_their_own_bound) {
  given_merging_card();
  for (int time = 0; time < 5; ++time) {
    conflicts_in("NEWS");
    BOOST_TEST(card().step.value().intent.merge_base);
    play_until_step(StepKind::deliver);
  }
  BOOST_TEST(card().progress.of(Role::executor).repairs == 0U);
  for (int time = 0; time < 2; ++time) {
    conflicts_in("NEWS");
    play_until_step(StepKind::deliver);
  }
  conflicts_in("NEWS");
  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
