#pragma once

#include <mutex>
#include <set>

#include "replay/fold.hpp"
#include "rules/decide.hpp"

namespace grid::replay {

/// A command with what was decided on it.
struct Batch {
  std::string command_id;
  Author author;
  Seq cause = 0;
  Command command;
  rules::DecisionResult decision;
  Blobs blobs;
};

/// The write path: turns decisions into records, many batches to a sync, and keeps the fold of
/// what is durable. Not thread-safe: one actor owns it, which gives events their single order.
class Recorder {
 public:
  Recorder(store::Log& log, Recovered recovered)
      : log_(log),
        snapshotter_(std::move(recovered.snapshotter)),
        durable_(std::move(recovered.world)),
        staged_(durable_) {}

  enum class Staging {
    accepted,
    outdated,  // A stream that it read has moved. Decide again after the next commit.
    repeated,  // Its command has been accepted before.
  };

  Result<Staging> stage(Batch batch);

  /// Makes all that is staged durable, and returns it. On failure all of it is dropped.
  Result<std::vector<Record>> commit();

  /// Drops all that is staged.
  void abandon();

  const rules::World& world() const { return durable_; }
  /// The same, and the one call that other threads may make.
  rules::World look() const;

 private:
  void publish(rules::World world);

  store::Log& log_;
  Snapshotter snapshotter_;
  mutable std::mutex publishing_;  // Held to change `durable_`, and by other threads to read it.
  rules::World durable_;
  rules::World staged_;
  std::vector<Record> records_;
  std::vector<Blobs::Entry> blobs_;
  std::set<std::string> command_ids_;
};

}  // namespace grid::replay
