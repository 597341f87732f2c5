#pragma once

#include <functional>
#include <map>

#include "effects/platform/watching.hpp"

namespace grid {

/// Tells of changes in the folder of cards and in the folders just below it.
class FolderWatch {
 public:
  explicit FolderWatch(fs::path cards) : cards_(std::move(cards)) {}

  /// Watches the folders that are there now, and returns the files in them that may be cards'.
  /// Files are named within the folder of cards.
  std::vector<std::string> scan();
  /// False if the system has no watches left, so that only a scan finds what has changed.
  bool is_whole() const { return is_whole_; }

  struct News {
    std::vector<std::string> files;
    bool has_new_folder = false;
    bool has_gaps = false;  // Any file may have changed.
  };

  /// Never blocks.
  News take_news();
  /// Blocks, on any thread, until there may be news. Empty while nothing is watched.
  std::function<void()> waiter() const;

 private:
  void add(const std::string& folder);

  fs::path cards_;
  Fd changes_;
  std::map<int, std::string> folders_;  // That of the cards itself has no name.
  bool is_whole_ = false;
};

}  // namespace grid
