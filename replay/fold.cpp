#include "replay/fold.hpp"

#include <fmt/core.h>

#include "events/files.hpp"
#include "events/text.hpp"
#include "replay/snapshot_codec.hpp"
#include "rules/next.hpp"
#include "store/snapshots.hpp"

namespace grid::replay {
namespace {

constexpr Seq the_end = ~Seq{0};

/// State and its bytes may differ between any two builds, whatever their version numbers say.
std::string this_build() {
  std::error_code unknown;
  const fs::path program = "/proc/self/exe";
  return fmt::format("{} {}", fs::file_size(program, unknown),
                     fs::last_write_time(program, unknown).time_since_epoch().count());
}

/// The last snapshot that is not after `seq`. Nothing if it cannot be used.
std::optional<rules::World> load(const store::Log& log, Seq seq, std::optional<CardId> only) {
  const auto commons = store::snapshot_commons(log, this_build(), seq);
  if (!commons) return std::nullopt;
  if (!*commons) return rules::World();
  try {
    rules::World world(thaw_commons(**commons));
    const CardId first = std::max<CardId>(only.value_or(1), 1);
    const CardId last = std::min(only.value_or(world.last_card()), world.last_card());
    const auto put_back = [&](std::string_view bytes) { world.put_back(thaw_card(bytes)); };
    if (store::snapshot_cards(log, world.seq(), first, last, put_back)) return world;
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return std::nullopt;
}

Result<rules::World> fold_on(
    const store::Log& log, rules::World world, Seq until,
    const std::function<void(const rules::World&, const Record&)>& after_each = {}) {
  if (world.seq() >= until) return world;
  const auto take = [&](const Record& record) {
    world = evolve(std::move(world), record);
    if (after_each) after_each(world, record);
    return record.seq < until;
  };
  GRID_TRY(log.scan(world.seq(), take, store::Detail::for_folding));
  return world;
}

}  // namespace

void Snapshotter::note(const Record& record) {
  // A launch is on its run's stream, and leaves its prompt's size on the card.
  if (record.stream.kind == StreamKind::card || record.event.is<RunLaunched>())
    changed_.insert(record.card);
}

void Snapshotter::offer(const store::Log& log, const rules::World& world) {
  if (world.seq() < last_ + interval_) return;
  store::Snapshot snapshot{world.seq(), freeze(world.commons())};
  for (const CardId card : changed_) snapshot.cards.emplace_back(card, freeze(*world.card(card)));
  last_ = world.seq();
  if (store::save_snapshot(log, this_build(), snapshot)) changed_.clear();
}

Result<Recovered> recover(const store::Log& log, Seq interval) {
  std::optional<rules::World> start = load(log, the_end, std::nullopt);
  if (!start) GRID_TRY(store::drop_snapshots(log));

  Snapshotter snapshotter(start ? start->seq() : 0, interval);
  const auto keep_up = [&](const rules::World& world, const Record& record) {
    snapshotter.note(record);
    if (record.seq == record.batch_last) snapshotter.offer(log, world);
  };
  rules::World world =
      GRID_TRY(fold_on(log, std::move(start).value_or(rules::World()), the_end, keep_up));
  return Recovered{std::move(world), std::move(snapshotter)};
}

Result<rules::World> world_at(const store::Log& log, Seq seq, std::optional<CardId> only) {
  rules::World world = GRID_TRY(fold_on(log, load(log, seq, only).value_or(rules::World()), seq));
  const rules::Card* card = only ? world.card(*only) : nullptr;
  // What is said of it then depends on other cards.
  const bool needs_others =
      card != nullptr && (rules::has_links(*card) || !world.ledger().checkouts.empty());
  return needs_others ? world_at(log, seq) : world;
}

Result<> scan_family(const store::Log& log, const rules::Card& card, Seq after,
                     const store::Log::Visitor& visit) {
  return log.scan_cards(card.family(), after, visit);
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
