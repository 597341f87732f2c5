// Projects that move, and projects that are removed.

#include "tests/rules/board.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(projects, Board)

BOOST_AUTO_TEST_CASE(a_move_takes_no_other_projects_folder) {
  when(RegisterProject{"/blog", "blog"});
  BOOST_TEST(refusal(LocateProject{{1, "/blog"}}) == "project_exists");
  when(LocateProject{{2, ""}});
  when(LocateProject{{1, "/blog"}});
  BOOST_TEST(world.workspace().project_at("/blog")->name == "shop");
  BOOST_TEST(!world.workspace().project(2).has_a_folder());
}

BOOST_AUTO_TEST_CASE(a_card_in_the_main_checkout_moves_with_it) {
  given_card({.skip_plan_approval = true, .workspace_mode = WorkspaceMode::branch});
  play_until_run(Role::executor);
  BOOST_TEST(on(0).refusal(LocateProject{{1, "/elsewhere"}}) == "card_busy");
  on(1).play_on();

  on(0).when(LocateProject{{1, "/elsewhere"}});

  BOOST_TEST(on(1).card().tree->place.path == "/elsewhere");
  BOOST_TEST(waits_at(CheckpointKind::review));
}

BOOST_AUTO_TEST_CASE(removal_waits_for_work_keeps_branches_and_fires_nothing) {
  const CardId definition = file({.type = "agent", .schedule = {.trigger = Trigger::closed}});
  given_card();
  const CardId worked = id;
  BOOST_TEST(on(0).refusal(RemoveProject{1}) == "card_busy");
  on(worked).play_on();

  on(0).when(RemoveProject{1});
  BOOST_TEST(all<ProjectRemoved>().empty());
  on(worked).play_on();
  on(0).when(RemoveProject{1});

  BOOST_TEST(world.workspace().current_projects().empty());
  BOOST_TEST(all<WorktreeRemoved>().at(0).branch_kept);
  BOOST_TEST(all<CardFired>().empty());
  BOOST_TEST(!world.card(definition)->is_definition());
}

BOOST_AUTO_TEST_CASE(a_removed_projects_card_runs_only_in_another) {
  file();
  on(0).when(RemoveProject{1});
  when(RegisterProject{.root = "/shop", .name = "shop", .name_is_chosen = true});
  when(ConfigureProject{2, project_settings()});

  BOOST_TEST(refusal(FileCard{.project = 1, .title = "A card"}) == "project_removed");
  on(1).when(MoveCard{.to = Stage::inbox});
  BOOST_TEST(refusal(MoveCard{.to = Stage::prepare}) == "project_removed");
  BOOST_TEST(refusal(EditCard{.changes = {.schedule = {.cadence = Cadence::day}}}) ==
             "project_removed");
  when(EditCard{.changes = {.project = 2}});
  when(MoveCard{.to = Stage::prepare});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
