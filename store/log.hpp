#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "events/blobs.hpp"
#include "events/schema/record.hpp"
#include "store/head.hpp"
#include "store/stall_watch.hpp"

namespace rocksdb {
class DB;
class Env;
class WriteBatch;
}  // namespace rocksdb

namespace grid::store {

enum class Detail {
  whole,
  for_folding,  // Only its place in the log, its time, stream, card and event.
};

/// The append-only record from which all other state is rebuilt.
/// One thread may append and rest; any may read. The caller keeps other processes out.
class Log {
 public:
  /// Never opens a log that has lost or changed its tail. `env` is for tests of faults. A new log
  /// gets `new_id`, or else a random one.
  static Result<std::unique_ptr<Log>> open(const fs::path& folder, rocksdb::Env* env = nullptr,
                                           const std::string& new_id = {});

  /// An empty log that is to be filled with another's records, and so takes its id.
  static Result<std::unique_ptr<Log>> create_copy(const fs::path& folder,
                                                  const std::string& workspace_id);

  /// Random, and fixed when the log was created.
  const std::string& workspace_id() const { return workspace_id_; }

  /// Stores all or nothing, and succeeds only after a sync. The records must be numbered on from
  /// the last; each is chained to the one before. After a failure the next append takes their
  /// place, but should the process die first, they may turn out to have been stored. Texts that a
  /// record says are erased go in the same write.
  Result<> append(std::vector<Record>& records, const std::vector<Blobs::Entry>& blobs);

  /// The same for records that another log has stored, which are kept byte for byte.
  Result<> append_copies(const std::vector<std::string>& records,
                         const std::vector<Blobs::Entry>& blobs);

  /// These return whether to go on. An error from one ends the scan, and is its result.
  using Visitor = std::function<Result<bool>(const Record&)>;
  using BytesVisitor = std::function<Result<bool>(const Record&, std::string_view stored)>;
  /// This goes on unless it fails.
  using RangeVisitor = std::function<Result<>(const Record&, std::string_view stored)>;

  /// The records after `after`, in order. A gap or a break in the chain is an error.
  Result<> scan(Seq after, const Visitor& visit, Detail detail = Detail::whole) const;
  Result<> scan_stored(Seq after, const BytesVisitor& visit, Detail detail = Detail::whole) const;
  /// All of them up to `last`. A log that ends before that is damaged.
  Result<> scan_up_to(Seq after, Seq last, const RangeVisitor& visit, Detail detail) const;
  /// Only those that are about one card.
  Result<> scan_card(CardId card, Seq after, const Visitor& visit) const;
  Result<> scan_cards(const std::vector<CardId>& cards, Seq after, const Visitor& visit) const;
  Result<Record> record(Seq seq) const;
  /// The first record of the command with this id.
  Result<std::optional<Record>> find_command(const std::string& id) const;
  /// The record of that run's start.
  Result<std::optional<Record>> find_run(RunId run) const;
  /// Nothing if it has been erased. Text that does not match its name is an error.
  Result<std::optional<std::string>> text(const Blob& blob) const;

  /// The same with its salt before it.
  Result<std::optional<std::string>> salted_text(const Blob& blob) const;

  enum class Use { read, write };
  /// For the other files of store/.
  Result<std::shared_ptr<rocksdb::DB>> database(Use use) const;

  /// Closes the database until it is next used, unless it has been used since the last call. An
  /// open RocksDB wakes every ten seconds, whatever its options. Returns whether it is closed.
  bool rest();
  /// Is called whenever it has been opened again.
  void on_waking(std::function<void()> tell);

  /// Returns only if the database cannot get over a failed write, which a new process can. Until a
  /// write fails it does nothing at all.
  void await_stall();

 private:
  Log(fs::path folder, rocksdb::Env* env) : folder_(std::move(folder)), env_(env) {}
  Result<> commit(rocksdb::WriteBatch& batch, const Head& head);

  const fs::path folder_;
  rocksdb::Env* const env_;
  std::string workspace_id_;
  Head head_;
  bool last_append_failed_ = false;
  StallWatch stalls_;

  mutable std::mutex mutex_;  // Guards the rest.
  mutable std::shared_ptr<rocksdb::DB> db_;
  mutable bool is_writable_ = true;
  mutable bool was_used_ = true;
  std::function<void()> tell_waking_;
};

}  // namespace grid::store
