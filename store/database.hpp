#pragma once
// Opening RocksDB so that it cannot lose what was acknowledged. Private to store/.

#include <rocksdb/db.h>

#include "store/log.hpp"

namespace grid::store {

struct Database {
  std::unique_ptr<rocksdb::DB> db;
  std::string workspace_id;
  Head head;
};

/// Creates it if the folder holds no log. A damaged or newer one is refused and left untouched.
Result<Database> open_database(const fs::path& folder, rocksdb::Env* env,
                               const std::string& new_id = {});
/// For when the disk is too full for that.
Result<Database> open_read_only(const fs::path& folder, rocksdb::Env* env);

rocksdb::Options options_for(rocksdb::Env* env);

Result<> check(const rocksdb::Status& status);
/// Nothing if there is no such key.
Result<std::optional<std::string>> get(rocksdb::DB& db, const std::string& key);
/// Synced.
Result<> write(rocksdb::DB& db, rocksdb::WriteBatch& batch);
/// All keys from `first` up to but without `end`. Synced.
Result<> erase_range(rocksdb::DB& db, std::string_view first, std::string_view end);

Result<Record> decode_record(Seq seq, std::string_view bytes);
/// A record is large, so a scan uses one for all.
Result<> decode_into(Record& record, Seq seq, std::string_view bytes, Detail detail);
void add_to_indexes(rocksdb::WriteBatch& batch, const Record& record);

}  // namespace grid::store
