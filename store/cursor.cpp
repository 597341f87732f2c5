#include "store/cursor.hpp"

#include <fmt/core.h>
#include <rocksdb/perf_level.h>

#include "events/limits.hpp"
#include "store/keys.hpp"

namespace grid::store {

Cursor::Cursor(rocksdb::DB& db, Seq after) : seq_(after), hash_(after == 0 ? Head{}.hash : "") {
  rocksdb::SetPerfLevel(rocksdb::kDisable);  // For this thread. Counting slows every step.
  rocksdb::ReadOptions options;
  options.fill_cache = false;
  options.readahead_size = 64 * limits::kib;
  at_.reset(db.NewIterator(options));
}

Result<bool> Cursor::read(Record& record, Detail detail) {
  const std::string key = keys::record(++seq_);
  if (std::exchange(has_begun_, true)) {
    hash_ = leaf_hash(stored());
    at_->Next();
  } else {
    at_->Seek(key);
  }
  if (!at_->Valid() || !at_->key().starts_with(keys::records)) {
    GRID_TRY(check(at_->status()));
    return false;
  }
  if (at_->key() != key) return log_damage(fmt::format("event {} is missing", seq_));
  GRID_TRY(decode_into(record, seq_, stored(), detail));
  if (!hash_.empty() && record.previous != hash_) return broken_chain(seq_);
  return true;
}

Failure broken_chain(Seq seq) {
  return log_damage(fmt::format("event {} or {} has been changed", seq - 1, seq));
}

}  // namespace grid::store
