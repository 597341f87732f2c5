#pragma once
// A disk in memory for store::Log, which fails as real ones do.

#include <cstdint>
#include <memory>
#include <vector>

namespace rocksdb {
class Env;
}

namespace grid::test {

class Volume;

/// Nothing touches the real disk, so the log's folder may be any absolute path. It must outlive
/// the logs that were opened on it. Any thread may use it.
class FaultyDisk {
 public:
  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// For store::Log::open. It stands for one process: ask again after `kill` or `lose_power`.
  rocksdb::Env* env();

  /// The process is gone, and whatever its log still tries fails. What it wrote stays, unsynced.
  void kill();
  /// That, and what was not synced is lost: all of it with seed 0. With another, a file may keep
  /// the start of its unsynced tail or any version that was written in place, and a folder the
  /// first of its unsynced creations, renames and removals.
  void lose_power(std::uint64_t seed = 0);

  /// The process dies once it has made that many more changes: writes, syncs, creations, renames
  /// and removals. Follow it with `kill` or `lose_power`.
  void die_after(std::uint64_t changes);
  bool has_died() const;

  /// A sync fails with an I/O error. What it should have synced may still reach the disk.
  void fail_syncs(bool on);
  /// Nothing can be created or grow, and syncs fail for lack of space.
  void fill(bool on);
  /// A sync succeeds and does nothing, which no log can survive.
  void ignore_syncs(bool on);

 private:
  std::unique_ptr<Volume> volume_;
  std::vector<std::unique_ptr<rocksdb::Env>> envs_;  // One for each process so far.
};

}  // namespace grid::test
