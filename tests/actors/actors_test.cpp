// The real actors, rules and log on CAF's test scheduler, with a fake world outside and a fake
// clock.

#include "tests/simulator/fakes/fake_effects.hpp"
#include "tests/simulator/fakes/life.hpp"
#include "tests/support/check.hpp"
#include "tests/support/facts.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

using namespace actors;

struct Daemon {
  Daemon() {
    restart();
    submit(ConfigureWorkspace{workspace_settings()});
    submit(RegisterProject{"/shop", "shop"});
    submit(ConfigureProject{1, project_settings()});
  }

  void restart() {
    life.reset();
    life.emplace(*log, must(replay::recover(*log)), effects, time);
    life->run();
  }

  void post(Action action, CardId card = 0) {
    life->post(Submit{std::to_string(++commands), person(), card, 0, {std::move(action)}},
               [this](const Submitted& reply) { replies.push_back(reply); });
  }

  void submit(Action action, CardId card = 0) {
    post(std::move(action), card);
    life->run();
    must(replies.back().result);
  }

  void start_mission() {
    submit(FileCard{.project = 1, .title = "A", .start = true, .is_mission = true});
  }

  void do_one_job() {
    const std::function<void()> job = std::move(life->work.at(0));
    life->work.pop_front();
    job();
    life->run();
  }

  void work_until(const std::function<bool()>& arrived) {
    while (!arrived()) do_one_job();
  }

  void work_on() {
    work_until([&] { return life->work.empty(); });
  }

  void pass(Duration duration) {
    for (const Time end = time + duration; time < end;) {
      time += 200ms;
      life->pass(200ms);
      life->run();
    }
  }

  const rules::World& world() const { return life->world(); }
  const rules::Card& card(CardId id = 1) const { return *world().card(id); }

  Scratch scratch;
  std::unique_ptr<store::Log> log = must(store::Log::open(scratch.path()));
  Time time = noon;
  Dice dice{1};
  FakeEffects effects{dice, time};
  int commands = 0;
  std::vector<Submitted> replies;
  std::optional<Life> life;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(the_actors, Daemon)

BOOST_AUTO_TEST_CASE(a_mission_runs_to_its_end_and_leaves_no_actor_behind) {
  start_mission();
  work_on();
  pass(1s);

  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST((effects.attended == std::vector<RunId>{1, 2, 3}));
  BOOST_TEST(effects.projection.shown.at(1) == Stage::closed);
  BOOST_TEST(life->actors() == 4U, "daemon, journal, projections, repository");
}

BOOST_AUTO_TEST_CASE(commands_that_race_are_decided_again_and_none_is_lost) {
  submit(FileCard{.project = 1, .title = "A"});
  replies.clear();
  for (int racer = 0; racer < 8; ++racer) {
    post(AddNote{}, 1);
    post(FileCard{.project = 1, .title = "B"});
  }
  life->run();

  BOOST_TEST(replies.size() == 16U);
  BOOST_TEST(card().notes.size() == 8U);
  BOOST_TEST(world().last_card() == 9U);
}

BOOST_AUTO_TEST_CASE(a_resent_command_is_answered_with_the_first_card) {
  submit(FileCard{.project = 1, .title = "A"});
  --commands;
  submit(FileCard{.project = 1, .title = "A"});

  BOOST_TEST(replies.back().result->card == 1U);
  BOOST_TEST(world().last_card() == 1U);
}

BOOST_AUTO_TEST_CASE(slots_and_the_merge_queue_are_never_overdrawn) {
  for (int mission = 0; mission < 9; ++mission) start_mission();
  std::size_t longest_queue = 0;
  work_until([&] {
    std::size_t busy = 0;
    std::size_t delivering = 0;
    for (CardId id = 1; id <= 9; ++id) {
      busy += card(id).is_busy() ? 1 : 0;
      delivering += card(id).is_in(StepKind::deliver) ? 1 : 0;
    }
    longest_queue = std::max(longest_queue, delivering);
    BOOST_TEST(world().ledger().slots_taken <= 4U);
    // One worker has a whole batch, and none has one that is still gathering.
    BOOST_TEST(life->work.size() >= busy - delivering);
    BOOST_TEST(life->work.size() <= busy - delivering + (delivering > 0 ? 1 : 0));
    return life->work.empty();
  });

  BOOST_TEST(longest_queue > 1U);
  for (CardId id = 1; id <= 9; ++id) BOOST_TEST(card(id).stage == Stage::closed);
}

BOOST_AUTO_TEST_CASE(raising_the_limit_starts_queued_cards) {
  WorkspaceSettings limits = workspace_settings();
  limits.max_agents = 0;
  submit(ConfigureWorkspace{limits});
  start_mission();
  BOOST_TEST(life->work.empty());

  submit(ConfigureWorkspace{workspace_settings()});

  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(a_new_daemon_takes_up_the_intent_that_the_last_one_left) {
  start_mission();
  while (card().stage != Stage::closed || card().is_busy()) {
    restart();
    do_one_job();
  }
  BOOST_TEST((effects.attended == std::vector<RunId>{1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_back_off_ends_by_a_timer_also_after_a_restart) {
  effects.ending = Ending::passing_fault;
  start_mission();
  work_on();
  pass(2s);
  restart();
  pass(2800ms);
  BOOST_TEST(!card().is_busy());

  pass(200ms);

  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(a_back_off_ends_although_the_card_last_saw_all_slots_taken) {
  WorkspaceSettings limits = workspace_settings();
  limits.max_agents = 1;
  submit(ConfigureWorkspace{limits});
  effects.ending = Ending::passing_fault;
  start_mission();
  work_on();
  effects.ending = Ending::no_credit;
  start_mission();
  submit(AddNote{}, 1);
  work_on();

  pass(5s);

  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(a_live_run_beats_and_is_stopped_once) {
  start_mission();
  work_until([&] { return card().run.has_value(); });
  const auto attending = std::move(life->work.at(0));
  life->work.clear();
  pass(30s);
  work_on();
  BOOST_TEST((world().run(1)->last_beat == noon + 30s));

  submit(Stop{}, 1);
  submit(AddNote{}, 1);

  BOOST_TEST(effects.stops == 1);
  life->work.push_back(attending);
}

BOOST_AUTO_TEST_CASE(an_agent_that_lingers_after_its_result_is_stopped_after_a_grace) {
  start_mission();
  work_until([&] { return card().run.has_value(); });
  effects.is_over = true;
  pass(2s);
  BOOST_TEST(effects.stops == 0);
  pass(2s);
  BOOST_TEST(effects.stops == 1);
}

BOOST_AUTO_TEST_CASE(an_executor_that_fails_is_replaced_and_adopts_its_run) {
  start_mission();
  work_until([&] { return card().run.has_value(); });
  life->work.clear();
  effects.poll_throws = true;

  pass(2s);
  work_on();

  BOOST_TEST(card().stage == Stage::closed);
  BOOST_TEST(card().runs == 3U);
}

BOOST_AUTO_TEST_CASE(a_follower_is_held_until_its_card_has_news) {
  start_mission();
  work_until([&] { return card().run.has_value(); });
  std::vector<News> news;
  life->post(AwaitNews{.card = 1, .after = world().seq(), .activity_after = 0, .patience = 1min},
             [&](const News& heard) { news.push_back(heard); });
  life->run();
  submit(FileCard{.project = 1, .title = "Another"});
  BOOST_TEST(news.empty());

  effects.activity = {"Reading cart.py"};
  pass(200ms);

  BOOST_TEST(news.at(0).activity.at(0).text == "Reading cart.py");
}

BOOST_AUTO_TEST_CASE(a_projections_rounds_wait_until_they_are_due_and_never_overlap) {
  effects.projection.delay = 1s;
  submit(FileCard{.project = 1, .title = "A"});
  pass(800ms);
  BOOST_TEST(life->work.empty());
  pass(400ms);
  BOOST_TEST(life->work.size() == 1U);

  submit(AddNote{}, 1);
  pass(2s);
  BOOST_TEST(life->work.size() == 1U);

  work_on();
  BOOST_TEST(effects.projection.rounds == 2);
}

BOOST_AUTO_TEST_CASE(a_masterplan_runs_its_subcards_and_leaves_no_actor_behind) {
  submit(FileCard{.project = 1, .title = "All", .changes = {.type = "master"}});
  for (const char* title : {"A", "B"})
    submit(FileCard{.project = 1, .title = title, .changes = {.parent = 1}});
  const std::size_t at_rest = life->actors();

  submit(MoveCard{.to = Stage::prepare}, 1);
  work_on();
  while (card().checkpoint) {
    submit(Approve{.tip = effects.tip_of(1)}, 1);
    work_on();
  }
  pass(1s);

  BOOST_TEST(card(2).runs > 0U);
  BOOST_TEST(card(3).runs > 0U);
  BOOST_TEST(life->actors() <= at_rest + 1, "only the repository's is new");
  BOOST_TEST(life->complaints.empty());
}

BOOST_AUTO_TEST_CASE(a_masterplan_restarts_the_actor_of_a_subcard_whose_executor_fails) {
  submit(FileCard{.project = 1, .title = "All", .changes = {.type = "master"}});
  submit(FileCard{.project = 1, .title = "A", .changes = {.parent = 1}});
  submit(MoveCard{.to = Stage::prepare}, 1);
  while (!card(2).run) {
    if (card().checkpoint) submit(Approve{.tip = effects.tip_of(1)}, 1);
    do_one_job();
  }
  const RunId run = card(2).run->intent.run;

  effects.poll_throws = true;
  pass(5s);
  work_on();

  BOOST_TEST_REQUIRE(life->complaints.size() == 1U);
  BOOST_TEST(life->complaints[0].starts_with("an actor ended and is restarted"));
  BOOST_TEST(std::count(effects.attended.begin(), effects.attended.end(), run) == 1,
             "by its successor");
  BOOST_TEST(world().run(run) == nullptr);
}

BOOST_AUTO_TEST_CASE(an_operation_holds_its_project_up_and_is_finished_after_a_crash) {
  submit(StartOperation{{OperationKind::commit_checkout, 1}});
  start_mission();
  BOOST_TEST(!card().is_busy());

  restart();
  work_on();

  BOOST_TEST(world().workspace().operations.empty());
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(an_erasure_is_left_to_its_request_until_that_is_gone) {
  submit(StartOperation{{OperationKind::erase_text}});
  BOOST_TEST(life->work.empty());

  restart();
  work_on();

  BOOST_TEST(world().workspace().operations.empty());
}

BOOST_AUTO_TEST_CASE(nothing_fires_in_a_project_whose_repository_is_lost) {
  submit(FileCard{.project = 1, .title = "A", .changes = {.schedule = {.cadence = Cadence::day}}});
  const Time slot = card().firings.armed.value().next;
  effects.repository = failed("no_repository", "it is gone");

  time = slot;
  restart();

  BOOST_TEST(world().last_card() == 1U);
  BOOST_TEST((card().firings.armed->next > slot));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
