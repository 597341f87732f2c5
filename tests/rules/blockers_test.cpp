// Cards that wait for other cards.

#include "tests/rules/board.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(blockers, Board)

using enum Stage;

BOOST_AUTO_TEST_CASE(a_blocked_card_starts_when_its_blocker_is_done) {
  given_mission();
  const CardId first = id;
  const CardId second = file(blocked_by(first), /*start=*/true);
  BOOST_TEST(!card().is_busy());
  BOOST_TEST(refusal(MoveCard{.to = doing}) == "blocked");
  on(first).play_on();
  on(second).proceed();
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(a_card_in_inbox_is_queued_behind_those_that_are_still_open) {
  const CardId closed_one = file();
  when(Reject{});
  const CardId open_one = file();
  file({.blocked_by = CardIds{{closed_one, open_one}}});
  BOOST_TEST(view().open_blockers == std::vector{open_one});
  when(MoveCard{.to = prepare, .queues = true});
  BOOST_TEST((card().stage == prepare && !card().is_busy()));
}

BOOST_AUTO_TEST_CASE(a_blocker_that_was_not_done_has_a_person_asked) {
  const CardId first = file();
  const CardId second = file(blocked_by(first), /*start=*/true);
  on(first).when(Reject{});
  on(second).proceed();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::human_action));
  when(Approve{});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(no_card_waits_in_silence_for_one_that_cannot_close) {
  const CardId first = file();
  const CardId second = file(blocked_by(first), /*start=*/true);
  on(first).when(EditCard{.changes = {.schedule = {.cadence = Cadence::day}}});
  on(second).proceed();
  BOOST_TEST(waits_at(CheckpointKind::human_action));

  const CardId third = file();
  file({.workspace_mode = WorkspaceMode::branch}, /*start=*/true);
  when(EditCard{.changes = blocked_by(third)});
  when(EndStep{.step = 1,
               .worktree = WorktreeReady{"grid/4", "/shop", "base", WorkspaceMode::branch}},
       rules::engine());
  BOOST_TEST(waits_at(CheckpointKind::conflict));
}

BOOST_AUTO_TEST_CASE(a_definition_whose_blocker_was_rejected_does_not_fire) {
  const CardId blocker = file();
  when(Reject{});
  file({.schedule = {.cadence = Cadence::day}, .blocked_by = CardIds{{blocker}}});
  when(FireCard{});
  BOOST_TEST(all<CardFired>().empty());
  BOOST_TEST(all<FiringSkipped>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_cycle_is_refused_and_printed) {
  const CardId first = file();
  const CardId last = file(blocked_by(file(blocked_by(first))));
  const Error error = error_of(on(first).attempt(EditCard{.changes = blocked_by(last)}));
  BOOST_TEST(has(error.message, "1 -> 3 -> 2 -> 1"));
  BOOST_TEST(card().blocked_by.empty());
}

BOOST_AUTO_TEST_CASE(a_masterplan_and_its_subcard_cannot_wait_for_each_other) {
  const CardId master = file({.type = "master"});
  const CardId subcard = file({.parent = master});
  BOOST_TEST(refusal(EditCard{.changes = blocked_by(master)}) == "cycle");
  BOOST_TEST(on(master).refusal(EditCard{.changes = blocked_by(subcard)}) == "cycle");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
