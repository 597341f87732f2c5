#include "replay/recorder.hpp"

#include <algorithm>

namespace grid::replay {

Result<Recorder::Staging> Recorder::stage(Batch batch) {
  if (command_ids_.contains(batch.command_id) || GRID_TRY(log_.find_command(batch.command_id))) {
    return Staging::repeated;
  }
  for (const StreamVersion& read : batch.decision.reads) {
    if (staged_.version(read.stream) != read.version) return Staging::outdated;
  }
  command_ids_.insert(batch.command_id);
  blobs_.insert(blobs_.end(), batch.blobs.entries().begin(), batch.blobs.entries().end());

  const Seq first = staged_.seq() + 1;
  const Seq last = staged_.seq() + batch.decision.events.size();
  const Time time = std::max(batch.command.time, staged_.time());
  for (rules::DecidedEvent& decided : batch.decision.events) {
    Record record{.seq = staged_.seq() + 1,
                  .time = time,
                  .stream = decided.stream,
                  .version = staged_.version(decided.stream) + 1,
                  .card = decided.card,
                  .batch_first = first,
                  .batch_last = last,
                  .cause = staged_.seq() < first ? batch.cause : staged_.seq(),
                  .author = decided.by_engine ? rules::engine() : batch.author,
                  .command_id = batch.command_id,
                  .rules_version = rules::version,
                  .event = std::move(decided.event)};
    if (record.seq == first) {
      record.command = batch.command;
      record.reads = batch.decision.reads;
    }
    staged_ = evolve(std::move(staged_), record);
    records_.push_back(std::move(record));
  }
  return Staging::accepted;
}

Result<std::vector<Record>> Recorder::commit() {
  if (records_.empty()) return records_;
  const Result<> stored = log_.append(records_, blobs_);
  if (stored) {
    for (const Record& record : records_) snapshotter_.note(record);
    snapshotter_.offer(log_, staged_);  // Which may put cards away, so it comes before any copy.
    publish(staged_);
  }
  std::vector<Record> records = std::move(records_);
  abandon();
  GRID_TRY(stored);
  return records;
}

void Recorder::publish(rules::World world) {
  const std::lock_guard lock(publishing_);
  std::swap(durable_, world);  // The old one is freed without the lock.
}

rules::World Recorder::look() const {
  const std::lock_guard lock(publishing_);
  return durable_;
}

void Recorder::abandon() {
  staged_ = durable_;
  records_.clear();
  blobs_.clear();
  command_ids_.clear();
}

}  // namespace grid::replay
