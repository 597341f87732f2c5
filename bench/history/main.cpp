// grid-bench-log: grows a stopped workspace's log by whole missions, and times a fold of it.

#include <fmt/core.h>

#include "events/home.hpp"
#include "events/support/text.hpp"
#include "replay/recorder.hpp"

namespace grid {
namespace {

constexpr int heartbeats_per_run = 20;
constexpr int most_turns = 100;  // A step that is not answered would be asked for without end.
constexpr CardId missions_per_sync = 50;

/// The real rules decide every batch. Only the outside world is made up.
class Player {
 public:
  Player(store::Log& log, replay::Recovered recovered)
      : recorder_(log, std::move(recovered)), world_(recorder_.world()) {}

  /// Returns the number of the last event.
  Result<Seq> play_until(Seq events) {
    while (world_.seq() < events) {
      GRID_TRY(play_mission());
      if (world_.last_card() % missions_per_sync == 0) GRID_TRY(recorder_.commit());
    }
    GRID_TRY(recorder_.commit());
    return world_.seq();
  }

 private:
  Result<> play_mission() {
    const CardId id = world_.last_card() + 1;
    const std::string title = fmt::format("Add feature {}", id);
    GRID_TRY(submit({.action = FileCard{.project = 1,
                                        .title = title,
                                        .text = text_of(title),
                                        .start = true,
                                        .is_mission = true}}));
    for (int turn = 0; turn < most_turns && world_.card(id)->is_busy(); ++turn) {
      const rules::Card card = *world_.card(id);
      GRID_TRY(card.run ? play_run(card) : submit({.card = id, .action = outcome_of(card)}));
    }
    if (world_.card(id)->resolution == Resolution::done) return {};
    return failed("stuck", fmt::format("card {} did not close", id));
  }

  Result<> play_run(const rules::Card& card) {
    for (int beat = 0; beat < heartbeats_per_run; ++beat)
      GRID_TRY(submit({.card = card.id, .action = Beat{}}));
    const CardText text = text_of(card.title);
    EndRun ended{.run = card.run->intent.run,
                 .usage = {.cost_usd = Money{100'000}},
                 .report = ReportFacts{
                     .text = text.file, .outline = text.outline, .verdict = Verdict::pass}};
    if (card.is_being_executed()) ended.commit = hex(random_bytes(20));
    return submit({.card = card.id, .action = ended, .text = text});
  }

  static EndStep outcome_of(const rules::Card& card) {
    const StepStarted& step = card.step->intent;
    const std::string base(40, '0');
    const std::string& tip = card.latest_commit();
    EndStep ended{.step = step.step};
    if (step.kind == StepKind::ready)
      ended.worktree = WorktreeReady{"grid/" + card.slug, "/worktrees/" + card.slug, base};
    if (step.kind == StepKind::check) {
      ended.evidence = Evidence{tip, base, TestResult::passed};
      ended.evidence->proof.emplace();
    }
    if (step.kind == StepKind::squash) ended.squashed = WorkSquashed{tip, hex(random_bytes(20))};
    if (step.kind == StepKind::deliver)
      ended.delivered = WorkDelivered{Delivery::merge, "main", tip, base, tip};
    if (step.kind == StepKind::clean_up) ended.removed = {tip};
    return ended;
  }

  CardText text_of(const std::string& title) {
    CardText text{blobs_.add(fmt::format("---\n---\n{}\n{}\n", title, hex(random_bytes(200))))};
    for (std::size_t section = 0; section < std::size(Names<Section>::all); ++section) {
      text.outline.sections.push_back(static_cast<Section>(section));
    }
    return text;
  }

  Result<> submit(Command command) {
    command.time = now();
    const rules::DecisionResult decision =
        GRID_TRY(rules::decide(world_, command, rules::engine()));
    GRID_TRY(recorder_.stage(
        {random_bytes(16), rules::engine(), 0, command, decision, std::exchange(blobs_, {})}));
    for (const rules::DecidedEvent& decided : decision.events) {
      const Record record{.seq = world_.seq() + 1,
                          .time = command.time,
                          .stream = decided.stream,
                          .card = decided.card,
                          .event = decided.event};
      world_ = evolve(std::move(world_), record);
    }
    return {};
  }

  replay::Recorder recorder_;
  rules::World world_;  // With what is only staged.
  Blobs blobs_;
};

Result<> run(const std::vector<std::string_view>& arguments) {
  const auto events =
      arguments.size() == 3 && arguments[0] == "grow" ? parse_count(arguments[2]) : std::nullopt;
  if (!events && (arguments.size() != 2 || arguments[0] != "fold")) {
    return bad_input("usage", "usage: grid-bench-log grow LOG EVENTS | fold LOG");
  }
  const auto log = GRID_TRY(store::Log::open(arguments[1]));
  if (events) {
    Player player(*log, GRID_TRY(replay::recover(*log)));
    fmt::print("{}\n", GRID_TRY(player.play_until(*events)));
    return {};
  }

  const auto start = std::chrono::steady_clock::now();
  const Seq folded = GRID_TRY(replay::fold(*log)).seq();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  fmt::print("{} {}\n", folded, took.count());
  return {};
}

}  // namespace
}  // namespace grid

int main(int argc, char** argv) {
  const grid::Result<> done = grid::run({argv + 1, argv + argc});
  if (!done) grid::complain(describe(done.error()));
  return done ? 0 : 1;
}
