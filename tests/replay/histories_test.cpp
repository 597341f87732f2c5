// Seeded random histories: every point of the log folds to what was live then.

#include <random>

#include "replay/check.hpp"
#include "replay/recorder.hpp"
#include "rules/mission/policy.hpp"
#include "rules/next.hpp"
#include "rules/queries.hpp"
#include "store/snapshots.hpp"
#include "tests/support/check.hpp"
#include "tests/support/facts.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

/// People, files and agents who do anything at all. What the rules refuse is left out.
class History {
 public:
  explicit History(unsigned seed) : random_(seed) {
    Settings settings = project_settings();
    settings.deliver_at = any<DeliverAt>();
    if (below(2) == 0) settings.deploy_command = Blob{"deploy"};
    if (below(2) == 0) settings.deliver_instructions = Blob{"announce it"};
    if (below(2) == 0) settings.dev_server = Blob{"serve"};
    if (below(3) == 0) settings.budget_limit = {20'000};
    if (below(3) == 0) settings.max_runtime = 30min;
    submit(0, ConfigureWorkspace{workspace_settings()}, person());
    submit(0, RegisterProject{"/shop", "shop"}, person());
    submit(0, ConfigureProject{1, settings}, person());
  }

  void go_on() {
    now_ += Duration{below(20'000)};
    const CardId card = any_card();
    if (card == 0 || below(25) == 0) {
      submit(0,
             FileCard{.project = 1,
                      .title = "A card",
                      .text = text(),
                      .changes = changes(),
                      .start = below(3) > 0,
                      .is_mission = below(2) == 0},
             person());
    } else if (below(40) == 0) {
      launch();
    } else if (below(5) == 0 || world().card(card)->checkpoint) {
      submit(card, what_a_person_does(*world().card(card)), person());
    } else {
      submit(card, what_comes_next(*world().card(card)), rules::engine());
    }
  }

  const rules::World& world() const { return recorder_.world(); }
  const store::Log& log() const { return *log_; }

  std::vector<rules::World> live;  // After each batch.

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  template <class Enum>
  Enum any() {
    return static_cast<Enum>(below(std::size(Names<Enum>::all)));
  }

  /// One of the last few, so that some cards get far.
  CardId any_card() {
    const CardId last = world().last_card();
    return last == 0 ? 0 : last - below(std::min<CardId>(last, 5));
  }

  CardText text() { return {{std::to_string(random_())}, full_outline()}; }

  PolicyFlags flags() {
    return {.mode = any<Mode>(),
            .review = below(2) == 0 ? ReviewPolicy::on : ReviewPolicy::automatic,
            .ux_gate = below(3) == 0 ? 80 : 0,
            .parallel = static_cast<std::uint32_t>(below(3)),
            .eager = below(2) == 0,
            .capability_recovery = "auto"};
  }

  void launch() {
    const std::array goals{"bump version", "fix button color", "implement search",
                           "add authentication"};
    const Mission mission =
        must(rules::plan_mission({goals.at(below(goals.size())), flags()})).mission;
    submit(0,
           FileCard{.project = 1,
                    .title = "A goal",
                    .text = text(),
                    .start = true,
                    .launch = Launch{mission}},
           person());
  }

  CardChanges changes() {
    const std::array types{"auto", "chore", "research", "agent", "guided", "master"};
    CardChanges some{.type = types.at(below(types.size())), .difficulty = any<Difficulty>()};
    if (below(5) == 0) some.blocked_by = CardIds{{any_card()}};
    if (below(8) == 0) some.schedule = {.trigger = any<Trigger>(), .on_overlap = any<Overlap>()};
    if (below(8) == 0) some.workspace_mode = any<WorkspaceMode>();
    return below(4) == 0 ? CardChanges{.parent = any_card()} : some;
  }

  Action what_a_person_does(const rules::Card& card) {
    const std::string& tip = card.latest_commit();
    const std::vector<Action> actions{Approve{.tip = tip},
                                      Approve{.tip = tip, .choices = {{1, any<Choice>()}}},
                                      Retry{},
                                      RequestChanges{},
                                      Answer{},
                                      MoveCard{.to = any<Stage>(), .tip = tip},
                                      EditCard{.changes = changes()},
                                      ReadFile{.stage = any<Stage>()},
                                      Stop{},
                                      Stop{2min},
                                      ResumeMission{flags()},
                                      Reject{},
                                      Say{},
                                      Beat{},
                                      SyncBranch{},
                                      FireCard{},
                                      RevertCard{},
                                      DeleteCard{},
                                      RestoreCard{},
                                      NoticeTip{"by hand"}};
    return actions.at(below(below(2) == 0 ? 3 : actions.size()));
  }

  Action what_comes_next(const rules::Card& card) {
    if (card.run) {
      EndRun ended{
          .run = card.run->intent.run, .usage = {.cost_usd = Money{1000}}, .report = good_report()};
      if (below(8) == 0) ended.ending = any<Ending>();
      if (below(3) == 0) ended.report->findings = {{any<Severity>()}};
      if (below(2) == 0)
        ended.report->subcards = {{.title = "A part", .text = text()},
                                  {.title = "The next", .text = text(), .blocked_by = {0}}};
      if (below(20) == 0) ended.report->escalate = Note{"bigger"};
      if (below(4) == 0) ended.report->lesson_list = {{.fingerprint = std::to_string(below(9))}};
      if (card.is_being_executed()) ended.commit = std::to_string(random_());
      return ended;
    }
    if (!card.step) return Proceed{};
    if (below(10) == 0) return EndStep{.step = card.step->intent.step, .obstacle = any<Obstacle>()};
    EndStep ended = success_of(card.step->intent, card.latest_commit());
    if (ended.evidence) ended.evidence->has_ui = true;
    if (ended.evidence && below(4) == 0) ended.evidence->findings = {{any<FindingKind>()}};
    return ended;
  }

  void submit(CardId card, Action action, const Author& author) {
    Command command{now_, card, std::move(action)};
    if (is_one_of<EndRun>(command.action)) command.text = text();
    const auto decision = rules::decide(world(), command, author);
    if (!decision || decision->events.empty()) return;
    must(recorder_.stage({.command_id = std::to_string(live.size()),
                          .author = author,
                          .command = command,
                          .decision = *decision}));
    must(recorder_.commit());
    live.push_back(world());
  }

  std::mt19937 random_;
  Time now_ = noon;
  Scratch scratch_;
  std::unique_ptr<store::Log> log_ = must(store::Log::open(scratch_.path()));
  replay::Recorder recorder_{*log_, must(replay::recover(*log_, /*interval=*/40))};
};

bool is_the_same(const rules::World& a, const rules::World& b) {
  if (a.commons() != b.commons()) return false;
  for (CardId id = 1; id <= a.last_card(); ++id) {
    if (*a.card(id) != *b.card(id)) return false;
  }
  return true;
}

void expect_every_point(const History& history) {
  Seq seq = 1;
  for (const rules::World& then : history.live) {
    for (; seq <= then.seq(); ++seq) {
      BOOST_TEST_REQUIRE(must(replay::resolve(history.log(), {.seq = seq}, history.world().seq(),
                                              {})) == then.seq());
    }
    BOOST_TEST_REQUIRE(is_the_same(must(replay::world_at(history.log(), then.seq())), then),
                       "at " << then.seq());
    if (const CardId card = then.last_card()) {
      const rules::World part = must(replay::world_at(history.log(), then.seq(), card));
      const BlobReader read = [](const Blob& blob) { return blob.id; };
      BOOST_TEST_REQUIRE((rules::view_of(part, *part.card(card), "", read) ==
                          rules::view_of(then, *then.card(card), "", read)),
                         "at " << then.seq());
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(random_histories)

BOOST_AUTO_TEST_CASE(the_state_at_every_point_is_what_was_live_with_or_without_snapshots) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    History history(seed);
    while (history.world().seq() < 400) history.go_on();
    expect_every_point(history);
    must(store::drop_snapshots(history.log()));
    expect_every_point(history);
  }
}

BOOST_AUTO_TEST_CASE(they_are_decided_the_same_again_and_no_card_is_left_without_a_way_on) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    History history(seed);
    for (int turn = 0; turn < 800; ++turn) history.go_on();
    const rules::World& world = history.world();
    BOOST_TEST(!must(replay::check(history.log(), world, 0, std::nullopt, {})).divergence);
    BOOST_TEST(is_the_same(must(replay::recover(history.log())).world, world));
    for (CardId id = 1; id <= world.last_card(); ++id) {
      const rules::Card& card = *world.card(id);
      const bool is_idle = std::holds_alternative<std::monostate>(rules::next(world, id));
      BOOST_TEST(!(card.is_on_its_way() && is_idle && !card.checkpoint), "card " << id);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
