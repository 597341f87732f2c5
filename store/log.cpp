#include "store/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "events/references.hpp"
#include "events/schema/record.codec.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"
#include "store/cursor.hpp"
#include "store/database.hpp"
#include "store/disk.hpp"
#include "store/keys.hpp"

namespace grid::store {
namespace {

Result<Record> read_record(rocksdb::DB& db, Seq seq) {
  const auto bytes = GRID_TRY(get(db, keys::record(seq)));
  if (!bytes) return log_damage(fmt::format("event {} is missing", seq));
  return decode_record(seq, *bytes);
}

Failure broken_chain(Seq seq) {
  return log_damage(fmt::format("event {} or {} has been changed", seq - 1, seq));
}

Result<std::optional<Record>> find_indexed(rocksdb::DB& db, const std::string& key) {
  const auto seq = GRID_TRY(get(db, key));
  if (!seq) return std::nullopt;
  return GRID_TRY(read_record(db, keys::last_number(*seq)));
}

void add_blobs(rocksdb::WriteBatch& batch, const std::vector<Blobs::Entry>& blobs) {
  for (const Blobs::Entry& blob : blobs) batch.Put(keys::blob(blob.id), *blob.salted);
}

/// Returns the new head.
Head add_record(rocksdb::WriteBatch& batch, const Record& record, const std::string& bytes) {
  batch.Put(keys::record(record.seq), bytes);
  add_to_indexes(batch, record);
  for (const Blob& blob : erased_by(record.event)) batch.Delete(keys::blob(blob.id));
  return {record.seq, leaf_hash(bytes)};
}

/// Succeeds once the database takes writes again, and leaves something in its memory.
Result<> resume(rocksdb::DB& db) {
  db.Resume().PermitUncheckedError();
  rocksdb::WriteOptions in_memory;
  in_memory.disableWAL = true;
  return check(db.Delete(in_memory, "no such key"));
}

/// The old one may hold a failed write, and RocksDB 7.8 aborts if it is written to again. Resuming
/// starts a new one only if there is something to flush, so it takes a second round.
Result<> start_new_write_ahead_log(rocksdb::DB& db) {
  GRID_TRY(resume(db));
  db.Flush({}).PermitUncheckedError();  // Fails on a spoilt one, which calls for that round.
  return resume(db);
}

Result<> write_after_failure(rocksdb::DB& db, rocksdb::WriteBatch& batch) {
  GRID_TRY(start_new_write_ahead_log(db));
  return write(db, batch);
}

bool takes_writes(const fs::path& folder) {
  const fs::path probe = folder / "probe";
  const bool is_written = !is_disk_full(folder) && replace_file(probe, "probe", Durability::synced);
  remove_file(probe);
  return is_written;
}

}  // namespace

Result<std::unique_ptr<Log>> Log::create_copy(const fs::path& folder,
                                              const std::string& workspace_id) {
  if (is_there(folder / "db"))
    return failed("log_exists", folder.string() + " holds a log already");
  return open(folder, nullptr, workspace_id);
}

Result<std::unique_ptr<Log>> Log::open(const fs::path& folder, rocksdb::Env* env,
                                       const std::string& new_id) {
  std::unique_ptr<Log> log(new Log(folder, env));
  auto opened = open_database(folder, env, new_id);
  if (!opened && opened.error().code == "disk_full") {
    // It can be read meanwhile, and each write tries again.
    auto readable = open_read_only(folder, env);
    if (readable && !readable->workspace_id.empty()) opened = std::move(readable);
    log->is_writable_ = false;
  }
  Database database = GRID_TRY(std::move(opened));
  log->db_ = std::move(database.db);
  log->workspace_id_ = database.workspace_id;
  log->head_ = database.head;
  return log;
}

Result<std::shared_ptr<rocksdb::DB>> Log::database(Use use) const {
  const std::lock_guard lock(mutex_);
  was_used_ = true;
  if (db_ && (is_writable_ || use == Use::read)) return db_;

  if (!Disk(env_).has(folder_ / "head")) return log_damage(folder_.string() + " is gone");
  auto opened = open_database(folder_, env_);
  is_writable_ = opened.has_value();
  if (!opened && opened.error().kind == ErrorKind::storage && use == Use::read) {
    opened = open_read_only(folder_, env_);
  }
  if (!opened) return Failure(opened.error());
  if (opened->head != head_) return log_damage("it was changed while the daemon was running");
  const bool was_closed = !db_;
  db_ = std::move(opened->db);
  if (was_closed && tell_waking_) tell_waking_();
  return db_;
}

bool Log::rest() {
  const std::lock_guard lock(mutex_);
  // Reopening after a failed append could bring its records back.
  const bool is_needed = std::exchange(was_used_, false) || db_.use_count() > 1;
  if (!is_needed && !last_append_failed_) db_.reset();
  return !db_;
}

void Log::on_waking(std::function<void()> tell) {
  const std::lock_guard lock(mutex_);
  tell_waking_ = std::move(tell);
}

void Log::await_stall() {
  constexpr std::chrono::seconds pause{10};  // RocksDB looks for room every five.
  do {
    stalls_.await_retry();
    std::this_thread::sleep_for(pause);
  } while (!stalls_.look(takes_writes(folder_)));
}

Result<> Log::append(std::vector<Record>& records, const std::vector<Blobs::Entry>& blobs) {
  rocksdb::WriteBatch batch;
  add_blobs(batch, blobs);
  Head head = head_;
  for (Record& record : records) {
    if (record.seq != head.seq + 1) return failed("out_of_order", "records are not in sequence");
    record.previous = head.hash;
    head = add_record(batch, record, encode(record));
  }
  return commit(batch, head);
}

Result<> Log::append_copies(const std::vector<std::string>& records,
                            const std::vector<Blobs::Entry>& blobs) {
  rocksdb::WriteBatch batch;
  add_blobs(batch, blobs);
  Head head = head_;
  for (const std::string& bytes : records) {
    const Record record = GRID_TRY(decode_record(head.seq + 1, bytes));
    if (record.previous != head.hash) return broken_chain(record.seq);
    head = add_record(batch, record, bytes);
  }
  return commit(batch, head);
}

Result<> Log::commit(rocksdb::WriteBatch& batch, const Head& head) {
  const auto db = GRID_TRY(database(Use::write));
  if (last_append_failed_) stalls_.begin_retry();
  const Result<> written =
      last_append_failed_ ? write_after_failure(*db, batch) : write(*db, batch);
  stalls_.end_write(written.has_value());
  last_append_failed_ = !written;
  GRID_TRY(written);
  // A head file that lags is safe, so a failure here is no reason to deny a durable batch.
  Disk(env_).overwrite(folder_ / "head", format_head(head));
  const std::lock_guard lock(mutex_);
  head_ = head;
  return {};
}

Result<> Log::scan(Seq after, const Visitor& visit, Detail detail) const {
  return scan_stored(
      after, [&](const Record& record, std::string_view /*stored*/) { return visit(record); },
      detail);
}

Result<> Log::scan_stored(Seq after, const BytesVisitor& visit, Detail detail) const {
  const auto db = GRID_TRY(database(Use::read));
  std::unique_lock lock(mutex_);
  Cursor cursor(*db, after, head_.seq);
  lock.unlock();
  std::string previous = after == 0 ? Head{}.hash : "";
  Record record;
  for (Seq seq = after + 1; const auto stored = GRID_TRY(cursor.next()); ++seq) {
    GRID_TRY(decode_into(record, seq, stored->bytes, detail));
    if (!previous.empty() && record.previous != previous) return broken_chain(seq);
    if (!GRID_TRY(visit(record, stored->bytes))) break;
    previous = stored->hash;
  }
  return {};
}

Result<> Log::scan_up_to(Seq after, Seq last, const RangeVisitor& visit, Detail detail) const {
  Seq reached = after;
  const auto take = [&](const Record& record, std::string_view stored) -> Result<bool> {
    GRID_TRY(visit(record, stored));
    reached = record.seq;
    return reached < last;
  };
  if (reached < last) GRID_TRY(scan_stored(after, take, detail));
  if (reached < last) return log_damage(fmt::format("event {} is missing", reached + 1));
  return {};
}

Result<> Log::scan_card(CardId card, Seq after, const Visitor& visit) const {
  return scan_cards({card}, after, visit);
}

Result<> Log::scan_cards(const std::vector<CardId>& cards, Seq after, const Visitor& visit) const {
  const auto db = GRID_TRY(database(Use::read));
  const std::unique_ptr<rocksdb::Iterator> at(db->NewIterator({}));
  std::vector<Seq> places;
  for (const CardId card : cards) {
    const std::string prefix = keys::card(card);
    for (at->Seek(prefix + keys::number(after + 1)); at->Valid() && at->key().starts_with(prefix);
         at->Next()) {
      places.push_back(keys::last_number(at->key().ToStringView()));
    }
    GRID_TRY(check(at->status()));
  }
  std::sort(places.begin(), places.end());
  for (const Seq seq : places) {
    if (!GRID_TRY(visit(GRID_TRY(read_record(*db, seq))))) break;
  }
  return {};
}

Result<Record> Log::record(Seq seq) const {
  const auto db = GRID_TRY(database(Use::read));
  return read_record(*db, seq);
}

Result<std::optional<Record>> Log::find_command(const std::string& id) const {
  const auto db = GRID_TRY(database(Use::read));
  return find_indexed(*db, keys::command(id));
}

Result<std::optional<Record>> Log::find_run(RunId run) const {
  const auto db = GRID_TRY(database(Use::read));
  return find_indexed(*db, keys::run(run));
}

Result<std::optional<std::string>> Log::text(const Blob& blob) const {
  auto salted = GRID_TRY(salted_text(blob));
  if (salted) salted->erase(0, Blobs::salt_bytes);
  return salted;
}

Result<std::optional<std::string>> Log::salted_text(const Blob& blob) const {
  const auto db = GRID_TRY(database(Use::read));
  auto salted = GRID_TRY(get(*db, keys::blob(blob.id)));
  if (salted && sha256({*salted}) != blob.id)
    return log_damage("the text " + hex(blob.id) + " has been changed");
  return salted;
}

}  // namespace grid::store
