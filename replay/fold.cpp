#include "replay/fold.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/next.hpp"
#include "store/snapshots.hpp"

namespace grid::replay {
namespace {

constexpr Seq the_end = ~Seq{0};

Result<rules::World> fold_on(
    const store::Log& log, rules::World world, Seq until,
    const std::function<void(rules::World&, const Record&)>& after_each = {}) {
  if (world.seq() >= until) return world;
  const auto take = [&](const Record& record) {
    world = evolve(std::move(world), record);
    if (after_each) after_each(world, record);
    return record.seq < until;
  };
  GRID_TRY(log.scan(world.seq(), take, store::Detail::for_folding));
  return world;
}

/// Whether what is said of it could be wrong in a world that has no other card.
bool depends_on_others(const rules::World& world, const rules::Card& card) {
  const auto has_a_limit = [](const auto& settings) {
    return settings && settings->monthly_budget != Money{};
  };
  const auto& workspace = world.workspace().settings;
  const bool minds_the_day = workspace && workspace->daily_budget != Money{} &&
                             (!card.checkpoint || card.checkpoint->kind == CheckpointKind::budget);
  const bool minds_their_spending = card.is_active() && !card.is_busy() &&
                                    (minds_the_day || has_a_limit(workspace) ||
                                     has_a_limit(world.project(card.project)->settings));
  return minds_their_spending || rules::has_links(card) || !world.ledger().checkouts.empty();
}

}  // namespace

Result<Recovered> recover(const store::Log& log, Seq interval, std::size_t kept) {
  std::optional<rules::World> start = load_snapshot(log, the_end, std::nullopt);
  if (!start) GRID_TRY(store::drop_snapshots(log));

  Snapshotter snapshotter(start ? start->seq() : 0, interval, kept);
  const auto keep_up = [&](rules::World& world, const Record& record) {
    snapshotter.note(record);
    if (record.seq == record.batch_last) snapshotter.offer(log, world);
  };
  rules::World world =
      GRID_TRY(fold_on(log, std::move(start).value_or(rules::World()), the_end, keep_up));
  return Recovered{std::move(world), std::move(snapshotter)};
}

Result<rules::World> world_at(const store::Log& log, Seq seq, std::optional<CardId> only) {
  rules::World world =
      GRID_TRY(fold_on(log, load_snapshot(log, seq, only).value_or(rules::World()), seq));
  const rules::Card* card = only ? world.card(*only) : nullptr;
  return card != nullptr && depends_on_others(world, *card) ? world_at(log, seq) : world;
}

Result<rules::World> fold(const store::Log& log) {
  return fold_on(log, {}, the_end);
}

Result<Seq> resolve(const store::Log& log, const Moment& moment, Seq last, Time now) {
  if (moment.seq > last) {
    return bad_input("bad_moment", fmt::format("there is no event {} yet", *moment.seq),
                     fmt::format("the log ends at {}; see `gridctl log`", last));
  }
  if (moment.seq) return *moment.seq == 0 ? 0 : GRID_TRY(log.record(*moment.seq)).batch_last;
  if (moment.time > now) {
    return bad_input("bad_moment", format_time(moment.time) + " is in the future",
                     "give an earlier time, such as \"2h ago\"");
  }
  // The records of a batch share one time, and time never goes back.
  Seq low = 0;
  for (Seq high = last; low < high;) {
    const Seq middle = high - (high - low) / 2;
    if (GRID_TRY(log.record(middle)).time <= moment.time) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

}  // namespace grid::replay
