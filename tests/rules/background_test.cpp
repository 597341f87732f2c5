// Background missions take turns.

#include "tests/rules/campaign.hpp"

namespace grid::test {
namespace {

struct Evening : Campaign {
  Evening() {
    given_settings([](Settings& settings) {
      settings.max_active = 1;
      settings.max_runtime = 1h;
    });
  }

  CardId queue_goal() {
    given_goal("implement search", {}, /*background=*/true);
    return id;
  }

  /// Takes it in hand, and lets it go on if it may.
  bool gets_going(CardId mission) {
    id = mission;
    when(Proceed{}, rules::engine());
    return card().is_busy();
  }

  void stop(CardId stopped) {
    id = stopped;
    when(Stop{});
    play_on();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(background, Evening)

BOOST_AUTO_TEST_CASE(missions_run_in_the_order_of_their_filing) {
  for (int count = 0; count < 3; ++count) queue_goal();
  BOOST_TEST(!gets_going(2));
  BOOST_TEST(std::holds_alternative<rules::AwaitRoom>(next()));
  finish(1);
  BOOST_TEST(!gets_going(3));
  BOOST_TEST(gets_going(2));
  finish(2);
  BOOST_TEST(gets_going(3));
}

BOOST_AUTO_TEST_CASE(the_wait_counts_toward_no_deadline) {
  queue_goal();
  queue_goal();
  now += 2h;
  stop(1);
  BOOST_TEST(gets_going(2));
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(one_that_waits_for_a_person_makes_room_and_queues_when_resumed) {
  queue_goal();
  step_meets(Obstacle::setup_failed);
  queue_goal();
  BOOST_TEST(card().is_busy());
  id = 1;
  when(ResumeMission{});
  BOOST_TEST((!card().checkpoint && !card().is_busy()));
  when(ResumeMission{{.mode = Mode::guided}});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(one_does_not_keep_its_own_blocker_waiting) {
  queue_goal();
  queue_goal();
  id = 1;
  when(EditCard{.changes = {.blocked_by = CardIds{{2}}}});
  play_on();
  BOOST_TEST(gets_going(2));
}

BOOST_AUTO_TEST_CASE(a_pipeline_makes_room_once_no_subcard_goes_on) {
  given_pipeline({part(), part(), part({0})});
  when(ResumeMission{.background = true});
  const CardId second = queue_goal();
  for (const CardId subcard : {2, 3}) {
    BOOST_TEST(!gets_going(second));
    stop(subcard);
  }
  BOOST_TEST(gets_going(second));
}

BOOST_AUTO_TEST_CASE(a_subcard_that_is_queued_for_an_agent_keeps_its_pipelines_place) {
  WorkspaceSettings limits = workspace_settings();
  limits.max_agents = 1;
  when(ConfigureWorkspace{limits});
  given_pipeline({part(), part()});
  when(ResumeMission{.background = true});
  stop(2);
  BOOST_TEST_REQUIRE(busy() == "");
  BOOST_TEST(!gets_going(queue_goal()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
