#include "store/upkeep.hpp"

#include <rocksdb/utilities/checkpoint.h>

#include <limits>
#include <set>
#include <thread>

#include "store/database.hpp"
#include "store/keys.hpp"

namespace grid::store {
namespace {

constexpr const char* first_blob = "b";
constexpr const char* after_blobs = "c";

/// The tables and write-ahead logs in the database's folder.
std::set<fs::path> data_files(const rocksdb::DB& db) {
  std::set<fs::path> names;
  for (const fs::path& file : paths_in(db.GetName())) {
    if (file.extension() == ".sst" || file.extension() == ".log") names.insert(file.filename());
  }
  return names;
}

/// A reader or a backup keeps the files that it began with.
Result<> await_removal(rocksdb::DB& db, std::set<fs::path> earlier) {
  using namespace std::chrono_literals;
  std::vector<rocksdb::LiveFileMetaData> tables;
  db.GetLiveFilesMetaData(&tables);
  for (const auto& table : tables) earlier.erase(table.relative_filename);
  std::unique_ptr<rocksdb::LogFile> current;
  if (db.GetCurrentWalFile(&current).ok()) earlier.erase(fs::path(current->PathName()).filename());

  const auto is_gone = [&](const fs::path& name) { return !is_there(db.GetName() / name); };
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  for (std::erase_if(earlier, is_gone); !earlier.empty(); std::erase_if(earlier, is_gone)) {
    if (std::chrono::steady_clock::now() > deadline) {
      return failed("log_in_use", "an export, a check or a backup still holds the log's old files",
                    "run this again once that has ended");
    }
    std::this_thread::sleep_for(20ms);
  }
  return {};
}

/// A checkpoint links to the live files where it can, so damage to one would be damage to both.
Result<> make_own(const fs::path& file) {
  std::error_code error;
  if (fs::hard_link_count(file, error) == 1) return {};
  const fs::path copy = file.string() + ".copy";
  if (fs::copy_file(file, copy, error)) fs::rename(copy, file, error);
  if (!error) return {};
  errno = error.value();
  return system_failure("write " + file.string());
}

int deepest_level_with_texts(rocksdb::DB& db) {
  std::vector<rocksdb::LiveFileMetaData> tables;
  db.GetLiveFilesMetaData(&tables);
  int deepest = 0;
  for (const rocksdb::LiveFileMetaData& table : tables) {
    if (table.smallestkey < after_blobs) deepest = std::max(deepest, table.level);
  }
  return deepest;
}

Result<> rewrite_texts(rocksdb::DB& db) {
  rocksdb::CompactRangeOptions options;
  // Otherwise a table may only be moved down a level, with all that is in it.
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  const rocksdb::Slice from(first_blob);
  const rocksdb::Slice to(after_blobs);
  // RocksDB 7.8 decides at the start how deep to go, and may itself move a table below that.
  int depth = 0;
  do {
    depth = deepest_level_with_texts(db);
    GRID_TRY(check(db.CompactRange(options, &from, &to)));
  } while (deepest_level_with_texts(db) > depth);
  return {};
}

}  // namespace

Result<std::vector<Blob>> stored_texts(const Log& log) {
  const auto db = GRID_TRY(log.database(Log::Use::read));
  rocksdb::ReadOptions options;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> at(db->NewIterator(options));
  std::vector<Blob> blobs;
  for (at->Seek(first_blob); at->Valid() && at->key().starts_with(first_blob); at->Next()) {
    blobs.push_back({at->key().ToString().substr(1), at->value().size() - Blobs::salt_bytes});
  }
  GRID_TRY(check(at->status()));
  return blobs;
}

Result<> purge_erased_texts(const Log& log) {
  const auto db = GRID_TRY(log.database(Log::Use::write));
  // With nothing to write, a flush would leave the write-ahead logs of earlier starts. No blob has
  // this key.
  GRID_TRY(check(db->Delete({}, first_blob)));
  GRID_TRY(check(db->Flush({})));
  std::set<fs::path> earlier = data_files(*db);
  GRID_TRY(rewrite_texts(*db));
  // Those write-ahead logs go only when RocksDB searches its folder, as it does on this occasion.
  GRID_TRY(check(db->DisableFileDeletions()));
#if ROCKSDB_MAJOR >= 9
  GRID_TRY(check(db->EnableFileDeletions()));
#else
  GRID_TRY(check(db->EnableFileDeletions(/*force=*/false)));
#endif
  return await_removal(*db, std::move(earlier));
}

Result<> check_tables(const Log& log) {
  return check(GRID_TRY(log.database(Log::Use::read))->VerifyChecksum());
}

Result<> copy_log(const Log& log, Seq last, const fs::path& folder) {
  const auto db = GRID_TRY(log.database(Log::Use::read));
  Head head;
  if (last > 0) head = {last, leaf_hash(GRID_TRY(get(*db, keys::record(last))).value_or(""))};

  GRID_TRY(make_folder(folder));
  rocksdb::Checkpoint* created = nullptr;
  GRID_TRY(check(rocksdb::Checkpoint::Create(db.get(), &created)));
  const std::unique_ptr<rocksdb::Checkpoint> checkpoint(created);
  // Copying the write-ahead log, unlike a flush, needs no room on the log's own disk.
  constexpr auto never_flush = std::numeric_limits<std::uint64_t>::max();
  const rocksdb::Status made = checkpoint->CreateCheckpoint(folder / "db", never_flush);
  if (made.IsIOError()) {
    return failed("copy_failed", "cannot copy the log: " + made.ToString(),
                  "choose a folder that you can write, on a disk with room");
  }
  GRID_TRY(check(made));

  for (const fs::path& file : paths_in(folder / "db")) GRID_TRY(make_own(file));
  return replace_file(folder / "head", format_head(head), Durability::synced);
}

}  // namespace grid::store
