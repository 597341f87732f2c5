#pragma once
// Where snapshots are kept. What is in them is for replay/ to know. They are only a cache.

#include "store/log.hpp"

namespace grid::store {

struct Snapshot {
  Seq seq = 0;
  std::string commons;
  std::vector<std::pair<CardId, std::string>> cards;  // Those that changed since the one before.
};

Result<> drop_snapshots(const Log& log);
/// All or nothing, and not synced. The first of a build drops those of any other.
Result<> save_snapshot(const Log& log, const std::string& build, const Snapshot& snapshot);

/// The commons of the last snapshot that `build` saved and that is not after `seq`.
Result<std::optional<std::string>> snapshot_commons(const Log& log, const std::string& build,
                                                    Seq seq);
/// Each of the cards from `first` to `last`, as the snapshot at `seq` has it.
Result<> snapshot_cards(const Log& log, Seq seq, CardId first, CardId last,
                        const std::function<void(std::string_view)>& take);

}  // namespace grid::store
