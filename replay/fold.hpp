#pragma once
// State at any point of the log. Start here. Snapshots make it quick, and change no answer.
// A world may read its archived cards from the log, which must therefore outlive it.

#include "events/schema/rpc.hpp"
#include "replay/snapshots.hpp"

namespace grid::replay {

struct Recovered {
  rules::World world;
  Snapshotter snapshotter;
};

/// The state after all of the log. This is the whole of crash recovery. Where snapshots are missing
/// or are another build's, it makes them on the way.
Result<Recovered> recover(const store::Log& log, Seq interval = Snapshotter::usual_interval,
                          std::size_t kept = Snapshotter::usually_kept);

/// The state after `seq`, in a log that has been recovered. With `only`, the result answers for
/// that card alone, and the time taken grows with the number of cards only if they bear on it.
Result<rules::World> world_at(const store::Log& log, Seq seq, std::optional<CardId> only = {});

/// The state after all of the log, from its first event and with no snapshot or archive.
Result<rules::World> fold(const store::Log& log);

/// The last event of the batch that `moment` falls in or after; 0 if it is before the first.
Result<Seq> resolve(const store::Log& log, const Moment& moment, Seq last, Time now);

}  // namespace grid::replay
