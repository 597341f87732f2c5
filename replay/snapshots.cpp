#include "replay/snapshots.hpp"

#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <span>

#include "events/support/catching.hpp"
#include "replay/snapshot_codec.hpp"
#include "rules/next.hpp"
#include "store/snapshots.hpp"

namespace grid::replay {
namespace {

using store::CardPart;

/// State and its bytes may differ between any two builds, whatever their version numbers say. So a
/// build goes by its program's ELF notes, which hold the linker's digest of that program.
std::string this_build() {
  const auto add_notes = [](dl_phdr_info* object, std::size_t /*size*/, void* notes) {
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
      static_cast<std::string*>(notes)->append(start, segment.p_memsz);
    }
    return 1;  // The first object is the program itself.
  };
  std::string notes;
  ::dl_iterate_phdr(add_notes, &notes);
  return notes;
}

/// The cards of one snapshot. That is only a cache, so one that it lacks is folded from its events.
class SnapshotArchive final : public rules::Archive {
 public:
  SnapshotArchive(const store::Log& log, Seq seq) : log_(log), seq_(seq) {}

  rules::Card read(CardId id) const override {
    rules::Card card;
    const auto take = [&](std::string_view bytes) { card = thaw_card(bytes); };
    const Result<> found =
        catching([&] { return store::snapshot_cards(log_, seq_, CardPart::state, id, id, take); });
    return found ? card : fold(id);
  }

  void each_label(CardId first, CardId last, const rules::LabelVisitor& visit) const override {
    const auto take = [&](std::string_view bytes) {
      visit(thaw_label(bytes));
      ++first;
    };
    if (store::snapshot_cards(log_, seq_, CardPart::label, first, last, take)) return;
    for (; first <= last; ++first) visit(rules::label_of(read(first)));
  }

 private:
  rules::Card fold(CardId id) const {
    rules::World world;
    const Result<> folded = log_.scan_card(id, 0, [&](const Record& record) {
      if (record.seq > seq_) return false;
      const StreamKind kind = record.stream.kind;
      if (kind == StreamKind::card || kind == StreamKind::run)
        world = evolve(std::move(world), record);
      return true;
    });
    if (!folded) throw std::runtime_error(folded.error().message);
    if (world.card(id) == nullptr) throw std::runtime_error(fmt::format("card {} is lost", id));
    return *world.card(id);
  }

  const store::Log& log_;
  Seq seq_;
};

/// The finished cards at hand, but for the `kept` that changed last.
std::vector<CardId> cards_to_archive(const rules::World& world, std::size_t kept) {
  std::vector<const rules::Card*> finished = world.cards_in_memory();
  std::erase_if(finished, [](const rules::Card* card) { return !rules::may_be_archived(*card); });
  if (finished.size() <= kept) return {};
  const auto end = finished.end() - static_cast<std::ptrdiff_t>(kept);
  std::nth_element(finished.begin(), end, finished.end(), [](const auto* one, const auto* other) {
    return one->last_seq < other->last_seq;
  });
  std::vector<CardId> cards;
  for (auto card = finished.begin(); card != end; ++card) {
    // A daemon that starts asks only the cards at hand what they want.
    if (std::holds_alternative<std::monostate>(rules::next(world, (*card)->id)))
      cards.push_back((*card)->id);
  }
  return cards;
}

Result<> put_back(const store::Log& log, rules::World& world, rules::CardRange cards) {
  if (cards.first > cards.last) return {};
  return store::snapshot_cards(log, world.seq(), CardPart::state, cards.first, cards.last,
                               [&](std::string_view bytes) { world.restore(thaw_card(bytes)); });
}

Result<rules::World> world_of(const store::Log& log, SnapshotHead head,
                              std::optional<CardId> only) {
  rules::World world(std::move(head.globals));
  if (only) {
    GRID_TRY(
        put_back(log, world, {std::max<CardId>(*only, 1), std::min(*only, world.last_card())}));
    return world;
  }
  CardId next = 1;
  for (const rules::CardRange& gap : head.archived) {
    GRID_TRY(put_back(log, world, {next, gap.first - 1}));
    next = gap.last + 1;
  }
  GRID_TRY(put_back(log, world, {next, world.last_card()}));
  if (!head.archived.empty()) world.evict({}, std::make_shared<SnapshotArchive>(log, world.seq()));
  return world;
}

}  // namespace

void Snapshotter::note(const Record& record) {
  // A launch is on its run's stream, and leaves its prompt's size on the card.
  if (record.stream.kind == StreamKind::card || record.event.is<RunLaunched>())
    changed_.insert(record.card);
}

void Snapshotter::offer(const store::Log& log, rules::World& world) {
  if (world.seq() < last_ + interval_) return;
  last_ = world.seq();
  rules::World lighter = world;
  const std::vector<CardId> leaving = cards_to_archive(world, kept_);
  if (!leaving.empty() || !world.archived().empty())
    lighter.evict(leaving, std::make_shared<SnapshotArchive>(log, world.seq()));

  store::Snapshot snapshot{world.seq(), freeze(SnapshotHead{world.globals(), lighter.archived()})};
  for (const CardId id : changed_) {
    const rules::Card& card = *world.card(id);
    snapshot.cards.push_back({id, freeze(card), freeze(rules::label_of(card))});
  }
  if (!store::save_snapshot(log, this_build(), snapshot)) return;
  changed_.clear();
  world = std::move(lighter);
}

std::optional<rules::World> load_snapshot(const store::Log& log, Seq seq,
                                          std::optional<CardId> only) {
  const auto head = store::snapshot_commons(log, this_build(), seq);
  if (!head) return std::nullopt;
  if (!*head) return rules::World();
  auto world = catching([&] { return world_of(log, thaw_head(**head), only); });
  if (!world) return std::nullopt;
  return std::move(*world);
}

}  // namespace grid::replay
