#include "store/salvage.hpp"

#include <rocksdb/sst_file_reader.h>
#include <rocksdb/table.h>
#include <unistd.h>

#include <algorithm>

#include "events/support/digest.hpp"
#include "store/database.hpp"
#include "store/keys.hpp"

namespace grid::store {
namespace {

/// The newest first.
std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files = paths_in(folder);
  std::sort(files.rbegin(), files.rend());
  return files;
}

Result<> copy_into(const fs::path& folder, const fs::path& file) {
  std::error_code error;
  if (fs::copy_file(file, folder / file.filename(), error)) return {};
  errno = error.value();
  return system_failure("copy " + file.string());
}

/// RocksDB reads past damage in a write-ahead log only in a repair, which leaves tables.
Result<> unpack_write_ahead_logs(const fs::path& folder, const fs::path& scratch) {
  GRID_TRY(make_folder(scratch));
  for (const fs::path& file : files_in(folder)) {
    if (file.extension() == ".log") GRID_TRY(copy_into(scratch, file));
  }
  if (files_in(scratch).empty()) return {};
  GRID_TRY(check(rocksdb::RepairDB(scratch, options_for(nullptr))));
  // That repair skips a file for which it has no room, and says nothing.
  if (is_disk_full(scratch)) return check(rocksdb::Status::NoSpace());
  return {};
}

}  // namespace

struct Salvage::Table {
  std::unique_ptr<rocksdb::SstFileReader> reader;
  std::unique_ptr<rocksdb::Iterator> at;
};

Salvage::Salvage() = default;
Salvage::~Salvage() = default;

Result<std::unique_ptr<Salvage>> Salvage::open(const fs::path& folder, const fs::path& scratch) {
  std::unique_ptr<Salvage> salvage(new Salvage);
  const auto head = read_head(folder / "head");
  if (!head && head.error().kind != ErrorKind::damaged) return Failure(head.error());
  if (head) salvage->acknowledged_ = *head;

  GRID_TRY(unpack_write_ahead_logs(folder / "db", scratch));
  salvage->add_tables(scratch);
  salvage->add_tables(folder / "db");
  std::size_t table = 0;
  const Result<> known = check_format(salvage->find(keys::format, table).value_or(""));
  if (!known && known.error().kind != ErrorKind::damaged) return Failure(known.error());
  return salvage;
}

void Salvage::add_tables(const fs::path& folder) {
  rocksdb::Options options = options_for(nullptr);
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory());  // Reads no filter block.
  for (const fs::path& file : files_in(folder)) {
    if (file.extension() != ".sst") continue;
    Table table{std::make_unique<rocksdb::SstFileReader>(options)};
    if (!table.reader->Open(file).ok()) continue;
    table.at.reset(table.reader->NewIterator({}));
    tables_.push_back(std::move(table));
  }
}

std::optional<std::string> Salvage::find(const std::string& key, std::size_t& likely_table) {
  for (std::size_t step = 0; step < tables_.size(); ++step) {
    const std::size_t table = (likely_table + step) % tables_.size();
    auto& [reader, at] = tables_[table];
    if (!at->status().ok()) at.reset(reader->NewIterator({}));  // It has met a bad block.
    at->Seek(key);
    if (!at->Valid() || at->key() != key) continue;
    likely_table = table;
    return at->value().ToString();
  }
  return std::nullopt;
}

std::string Salvage::workspace_id() {
  std::size_t table = 0;
  return find(keys::workspace_id, table).value_or("");
}

Result<std::optional<Salvage::Stored>> Salvage::record(Seq seq) {
  auto bytes = find(keys::record(seq), table_of_records_);
  if (!bytes) return std::nullopt;
  Result<Record> record = decode_record(seq, *bytes);
  if (record) return Stored{std::move(*record), std::move(*bytes)};
  if (record.error().kind == ErrorKind::damaged) return std::nullopt;
  return Failure(record.error());
}

std::optional<Blobs::Entry> Salvage::text(const Blob& blob) {
  auto salted = find(keys::blob(blob.id), table_of_texts_);
  if (!salted || sha256({*salted}) != blob.id) return std::nullopt;
  return Blobs::Entry{blob.id, std::make_shared<const std::string>(std::move(*salted))};
}

Result<> make_twin(const fs::path& folder, const fs::path& twin) {
  GRID_TRY(make_folder(twin / "db"));
  if (is_there(folder / "head")) GRID_TRY(copy_into(twin, folder / "head"));
  for (const fs::path& file : files_in(folder / "db")) {
    // A table is never written to again.
    const fs::path link = twin / "db" / file.filename();
    if (file.extension() == ".sst" && ::link(file.c_str(), link.c_str()) == 0) continue;
    if (is_file(file)) GRID_TRY(copy_into(twin / "db", file));
  }
  return {};
}

}  // namespace grid::store
