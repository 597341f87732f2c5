#include "store/snapshots.hpp"

#include "store/database.hpp"
#include "store/keys.hpp"

namespace grid::store {
namespace {

constexpr const char* build_key = "s";
constexpr const char* after_snapshots = "t";
constexpr const char* commons_prefix = "sw";
constexpr const char* mark_prefix = "sm";

std::string card_prefix(CardPart part, CardId card) {
  return (part == CardPart::state ? "sc" : "sl") + keys::number(card);
}

Failure incomplete() {
  return failed("snapshot_incomplete", "a snapshot lacks a card");
}

/// Whether there is an entry under `prefix` that is not after `seq`; `at` is then on the last such.
Result<bool> seek_latest(rocksdb::Iterator& at, const std::string& prefix, Seq seq) {
  at.SeekForPrev(prefix + keys::number(seq));
  GRID_TRY(check(at.status()));
  return at.Valid() && at.key().starts_with(prefix);
}

}  // namespace

Result<> drop_snapshots(const Log& log) {
  const auto db = GRID_TRY(log.database(Log::Use::write));
  return erase_range(*db, build_key, after_snapshots);
}

Result<> save_snapshot(const Log& log, const std::string& build, const Snapshot& snapshot) {
  const auto db = GRID_TRY(log.database(Log::Use::write));
  const std::string seq = keys::number(snapshot.seq);
  rocksdb::WriteBatch batch;
  if (GRID_TRY(get(*db, build_key)) != build) {
    GRID_TRY(drop_snapshots(log));
    batch.Put(build_key, build);
  }
  batch.Put(commons_prefix + seq, snapshot.commons);
  batch.Put(mark_prefix + seq, "");
  for (const Snapshot::Card& card : snapshot.cards) {
    batch.Put(card_prefix(CardPart::state, card.id) + seq, card.state);
    batch.Put(card_prefix(CardPart::label, card.id) + seq, card.label);
  }
  return check(db->Write({}, &batch));
}

Result<std::optional<std::string>> snapshot_commons(const Log& log, const std::string& build,
                                                    Seq seq) {
  const auto db = GRID_TRY(log.database(Log::Use::read));
  if (GRID_TRY(get(*db, build_key)) != build) return std::nullopt;
  const std::unique_ptr<rocksdb::Iterator> at(db->NewIterator({}));
  if (!GRID_TRY(seek_latest(*at, commons_prefix, seq))) return std::nullopt;
  return at->value().ToString();
}

Result<> snapshot_cards(const Log& log, Seq seq, CardPart part, CardId first, CardId last,
                        const std::function<void(std::string_view)>& take) {
  const auto db = GRID_TRY(log.database(Log::Use::read));
  const std::unique_ptr<rocksdb::Iterator> at(db->NewIterator({}));
  // Without it, an earlier snapshot's card would pass for this one's.
  if (!GRID_TRY(get(*db, mark_prefix + keys::number(seq)))) return incomplete();
  // Most cards are in few snapshots, and stepping on costs a fraction of seeking.
  constexpr int most_steps = 8;
  std::string state;
  at->Seek(card_prefix(part, first));
  for (CardId card = first; card <= last; ++card) {
    const std::string prefix = card_prefix(part, card);
    const auto is_on_card = [&] { return at->Valid() && at->key().starts_with(prefix); };
    state.clear();
    for (int steps = 0; steps < most_steps && is_on_card(); ++steps, at->Next()) {
      if (keys::last_number(at->key().ToStringView()) <= seq) state = at->value().ToStringView();
    }
    if (is_on_card()) {
      if (GRID_TRY(seek_latest(*at, prefix, seq))) state = at->value().ToStringView();
      at->Seek(card_prefix(part, card + 1));
    }
    GRID_TRY(check(at->status()));
    if (state.empty()) return incomplete();
    take(state);
  }
  return {};
}

}  // namespace grid::store
