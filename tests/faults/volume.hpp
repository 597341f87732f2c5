#pragma once
// What a FaultyDisk holds, and which part of that would outlast a power cut.

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace grid::test {

struct Node {
  void sync();

  bool is_folder = false;
  std::string bytes;
  std::size_t synced_size = 0;
  std::vector<std::string> overwritten;  // Its versions since the last sync, oldest first.
};

/// A folder that was never created counts as there, and as durable. Hold `mutex` for any use.
class Volume {
 public:
  /// Null if there is none.
  std::shared_ptr<Node> find(const std::string& path) const;
  std::vector<std::string> names_in(const std::string& folder) const;

  std::shared_ptr<Node> create(const std::string& path);
  void rename(const std::string& from, const std::string& to);
  void remove(const std::string& path);
  void sync_folder(const std::string& folder);

  void lose_power(std::uint64_t seed);

  std::mutex mutex;
  std::size_t process = 0;  // The one that is alive.
  std::optional<std::uint64_t> changes_left;
  bool has_died = false;
  bool fails_syncs = false;
  bool is_full = false;
  bool ignores_syncs = false;

 private:
  using Names = std::map<std::string, std::shared_ptr<Node>>;

  /// All at once. A null node removes its name.
  static void apply(const Names& change, Names& names);
  void change_names(Names change);
  void drop_orphans();

  Names names_;
  Names durable_names_;
  std::map<std::string, std::vector<Names>> unsynced_changes_;  // By folder.
};

}  // namespace grid::test
