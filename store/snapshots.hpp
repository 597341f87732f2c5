#pragma once
// Where snapshots are kept. What is in them is for replay/ to know. They are only a cache.

#include "store/log.hpp"

namespace grid::store {

struct Snapshot {
  struct Card {
    CardId id = 0;
    std::string state;
    std::string label;  // Small, and kept apart, so that those of all cards are quick to read.
  };

  Seq seq = 0;
  std::string commons;
  std::vector<Card> cards;  // Those that changed since the one before.
};

Result<> drop_snapshots(const Log& log);
/// All or nothing, and not synced. The first of a build drops those of any other.
Result<> save_snapshot(const Log& log, const std::string& build, const Snapshot& snapshot);

/// The commons of the last snapshot that `build` saved and that is not after `seq`.
Result<std::optional<std::string>> snapshot_commons(const Log& log, const std::string& build,
                                                    Seq seq);

enum class CardPart { state, label };

/// That part of each of the cards from `first` to `last`, as the snapshot at `seq` has it. Fails if
/// there is no such snapshot.
Result<> snapshot_cards(const Log& log, Seq seq, CardPart part, CardId first, CardId last,
                        const std::function<void(std::string_view)>& take);

}  // namespace grid::store
