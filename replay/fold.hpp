#pragma once
// State at any point of the log. Start here. Snapshots make it quick, and change no answer.

#include <set>

#include "events/schema/rpc.hpp"
#include "rules/world.hpp"
#include "store/log.hpp"

namespace grid::replay {

/// Saves a snapshot now and then. It must be shown every record since the last one.
class Snapshotter {
 public:
  static constexpr Seq usual_interval = 2048;

  explicit Snapshotter(Seq last = 0, Seq interval = usual_interval)
      : last_(last), interval_(interval) {}

  void note(const Record& record);
  /// `world` must be at the end of a batch. A failure only leaves more for the next one.
  void offer(const store::Log& log, const rules::World& world);

 private:
  Seq last_;
  Seq interval_;
  std::set<CardId> changed_;
};

struct Recovered {
  rules::World world;
  Snapshotter snapshotter;
};

/// The state after all of the log. This is the whole of crash recovery. Where snapshots are missing
/// or are another build's, it makes them on the way.
Result<Recovered> recover(const store::Log& log, Seq interval = Snapshotter::usual_interval);

/// The state after `seq`, in a log that has been recovered. With `only`, the result answers for
/// that card alone, and unless it has links the time taken does not grow with the number of cards.
Result<rules::World> world_at(const store::Log& log, Seq seq, std::optional<CardId> only = {});

/// The records of a card and of its subcards, in order.
Result<> scan_family(const store::Log& log, const rules::Card& card, Seq after,
                     const store::Log::Visitor& visit);

/// The state after all of the log, from its first event and with no snapshot.
Result<rules::World> fold(const store::Log& log);

/// The last event of the batch that `moment` falls in or after; 0 if it is before the first.
Result<Seq> resolve(const store::Log& log, const Moment& moment, Seq last, Time now);

}  // namespace grid::replay
