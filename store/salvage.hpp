#pragma once
// What can still be read of a log that is damaged. Nothing here writes to that log's folder.

#include "store/log.hpp"

namespace grid::store {

/// Reads each table and write-ahead log by itself, so that it needs no manifest, and a bad block
/// costs only what is in it. Whether what it finds belongs together is for the caller to check.
class Salvage {
 public:
  /// Refuses a newer format. It works in the folder `scratch`, which the caller removes.
  static Result<std::unique_ptr<Salvage>> open(const fs::path& folder, const fs::path& scratch);
  ~Salvage();

  /// Nothing if the head file is gone or cannot be read.
  const std::optional<Head>& acknowledged() const { return acknowledged_; }
  /// Empty if it is lost.
  std::string workspace_id();

  struct Stored {
    Record record;
    std::string bytes;
  };
  /// Nothing if it is lost. An event that only a newer Grid knows is an error.
  Result<std::optional<Stored>> record(Seq seq);
  /// Nothing if it is lost or has been changed.
  std::optional<Blobs::Entry> text(const Blob& blob);

 private:
  struct Table;

  Salvage();
  void add_tables(const fs::path& folder);
  std::optional<std::string> find(const std::string& key, std::size_t& likely_table);

  std::optional<Head> acknowledged_;
  std::vector<Table> tables_;
  std::size_t table_of_records_ = 0;  // Where the last one was found.
  std::size_t table_of_texts_ = 0;
};

/// Opening a log changes its files. This makes a twin that can be opened in its place.
Result<> make_twin(const fs::path& folder, const fs::path& twin);

}  // namespace grid::store
