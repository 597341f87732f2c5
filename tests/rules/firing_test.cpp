// Schedules and triggers.

#include "events/support/limits.hpp"
#include "tests/rules/board.hpp"
#include "tests/rules/campaign.hpp"

namespace grid::test {
namespace {

/// Until no card has anything to do.
void play_all(Board& board) {
  for (std::size_t known = 0; std::exchange(known, board.history.size()) != board.history.size();) {
    for (CardId id = 1; id <= board.world.last_card(); ++id) {
      board.on(id).proceed();
      board.on(id).play_on();
    }
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(firing, Board)

using enum Stage;

BOOST_AUTO_TEST_CASE(a_slot_fires_once_and_the_definition_stays_in_inbox) {
  file({.type = "agent", .schedule = {.cadence = Cadence::day}});
  BOOST_TEST(refusal(MoveCard{.to = doing}) == "definition");
  when(KeepSchedule{.next = now + 1h, .schedule = card().schedule}, rules::engine());
  const KeepSchedule slot{.slot = now + 1h, .next = now + 25h, .schedule = card().schedule};
  when(slot, rules::engine());
  when(slot, rules::engine());
  BOOST_TEST(all<CardFired>().size() == 1U);
  BOOST_TEST(all<FiringSkipped>().empty());
  BOOST_TEST((std::get<rules::AwaitSlot>(next()).slot == now + 25h));
}

BOOST_AUTO_TEST_CASE(a_mission_that_has_become_a_definition_is_not_resumed) {
  with_no_agents();
  given_mission();
  when(MoveCard{.to = inbox});
  when(EditCard{.changes = {.schedule = {.cadence = Cadence::day}}});
  BOOST_TEST(refusal(ResumeMission{}) == "definition");
}

BOOST_AUTO_TEST_CASE(overlap_skips_queues_or_runs_beside) {
  const std::vector<std::tuple<Overlap, std::size_t, std::size_t>> cases{
      {Overlap::skip, 1, 1}, {Overlap::queue, 1, 2}, {Overlap::parallel, 2, 2}};
  for (const auto& [overlap, at_once, in_the_end] : cases) {
    const CardId definition =
        file({.type = "agent", .schedule = {.cadence = Cadence::week, .on_overlap = overlap}});
    on(definition).when(FireCard{});
    on(definition).when(FireCard{});
    BOOST_TEST(world.card(definition)->firings.count == at_once);
    on(definition + 1).when(MoveCard{.to = closed});
    BOOST_TEST(world.card(definition)->firings.count == in_the_end);
  }
}

BOOST_AUTO_TEST_CASE(a_run_card_that_changes_nothing_is_done) {
  file({.type = "agent", .schedule = {.cadence = Cadence::month}});
  when(FireCard{});
  play_until_run(Role::executor);
  ReportFacts report = good_report();
  report.no_change = Note{"all is up to date"};
  run_reports(report);
  check_finds({{.kind = FindingKind::empty_diff}});
  BOOST_TEST((walk() == std::vector{doing, closed}));
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(one_mission_fires_each_definition_once_whatever_the_trigger) {
  const ScheduleChanges triggers[] = {{.trigger = Trigger::created},
                                      {.trigger = Trigger::closed},
                                      {.trigger_stage = doing},
                                      {.trigger_notif = Notification::start},
                                      {.trigger_notif = Notification::complete}};
  for (ScheduleChanges trigger : triggers) {
    trigger.on_overlap = Overlap::parallel;
    Board board;
    for (int count = 0; count < 3; ++count) board.file({.type = "agent", .schedule = trigger});
    board.when(filing_of({.goal = "implement search", .flags = {.route = RouteChoice::pipeline}}));
    board.play_until_run(Role::planner);
    board.run_reports(plan_of({part(), part()}));
    play_all(board);
    BOOST_TEST((board.world.card(4)->resolution == Resolution::done));
    BOOST_TEST(board.all<FiringSkipped>().empty());
    BOOST_TEST(board.all<CardFired>().size() == 3U);
    for (const CardFired& fired : board.all<CardFired>()) BOOST_TEST(fired.firing.trigger == 4U);
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_nothing_triggered_sets_triggers_off_but_not_its_own) {
  const CardChanges on_complete{.type = "agent",
                                .schedule = {.trigger_notif = Notification::complete}};
  const CardId first = file(on_complete);
  const CardId second = file(on_complete);
  on(first).when(FireCard{});
  play_all(*this);
  BOOST_TEST(world.card(first)->firings.count == 1U);
  BOOST_TEST(world.card(second)->firings.count == 1U);
}

BOOST_AUTO_TEST_CASE(a_triggered_run_sets_off_what_its_cause_has_not) {
  file({.type = "agent", .schedule = {.trigger = Trigger::created}});
  const CardId last =
      file({.type = "agent", .schedule = {.trigger_notif = Notification::complete}});
  file();
  play_all(*this);
  BOOST_TEST(world.card(last)->firings.count == 1U);
  BOOST_TEST(all<CardFired>().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_chain_of_triggers_ends_at_its_limit) {
  with_no_agents();
  CardId link = file();
  // Each definition is filed just in time, so that only the newest link sets it off.
  for (std::size_t depth = 1; depth <= limits::firing_depth + 1; ++depth) {
    file({.type = "agent", .schedule = {.trigger = Trigger::closed}});
    on(link).when(MoveCard{.to = closed});
    link = world.last_card();
  }
  BOOST_TEST(all<CardFired>().size() == limits::firing_depth);
  BOOST_TEST_REQUIRE(all<FiringSkipped>().size() == 1U);
  BOOST_TEST(all<FiringSkipped>().front().firing.depth == limits::firing_depth + 1);
}

BOOST_AUTO_TEST_CASE(a_mission_counts_as_created_when_it_is_filed_and_an_idea_when_promoted) {
  with_no_agents();
  file({.type = "agent",
        .schedule = {.trigger = Trigger::created, .on_overlap = Overlap::parallel}});
  when(filing_of({.goal = "bump version", .flags = {.kanban = Kanban::manual}}));
  BOOST_TEST(all<CardFired>().size() == 1U);
  when(PromoteCard{});
  BOOST_TEST(all<CardFired>().size() == 1U);

  when(FileCard{.project = 1, .title = "An idea", .is_idea = true});
  BOOST_TEST(all<CardFired>().size() == 1U);
  when(PromoteCard{});
  BOOST_TEST(all<CardFired>().size() == 2U);
}

BOOST_AUTO_TEST_CASE(triggers_watch_stages_and_notifications_of_their_own_project) {
  when(RegisterProject{"/other", "other"});
  when(ConfigureProject{2, project_settings()});
  const CardId on_review = file({.type = "agent", .schedule = {.trigger_stage = review}});
  const CardId on_complete =
      file({.type = "agent", .schedule = {.trigger_notif = Notification::complete}});
  const CardId elsewhere = file({.type = "agent", .schedule = {.trigger = Trigger::closed}});
  when(EditCard{.changes = {.project = 2}});
  given_mission();
  play_on();
  BOOST_TEST(world.card(on_review)->firings.count == 1U);
  BOOST_TEST(world.card(on_complete)->firings.count == 1U);
  BOOST_TEST(world.card(elsewhere)->firings.count == 0U);
}

BOOST_AUTO_TEST_CASE(a_later_landing_fires_nothing_again) {
  const CardId on_complete =
      file({.type = "agent", .schedule = {.trigger_notif = Notification::complete}});
  given_mission({.delivery = Delivery::branch});
  play_until_step(StepKind::deliver);
  EndStep left = success_of(card().step->intent, card().tree->tip);
  left.delivered->delivery = Delivery::branch;
  when(left, rules::engine());
  play_until_step(StepKind::clean_up);
  when(EndStep{.step = card().step->intent.step,
               .removed = WorktreeRemoved{card().tree->tip, /*branch_kept=*/true}},
       rules::engine());

  when(Land{});
  play_on();

  BOOST_TEST(card().progress.landed.has_value());
  BOOST_TEST(world.card(on_complete)->firings.count == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
