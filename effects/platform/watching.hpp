#pragma once
// Changes in folders.

#include "events/support/files.hpp"

namespace grid::os {

/// Becomes readable when a watch that was added to it has a change. Empty if the system has none
/// left.
Fd open_watches();
// These return the watch's number, which is the same for as long as it lasts.
/// It ends at the next write to a file in the folder, or with the folder.
std::optional<int> watch_next_write(const Fd& watches, const fs::path& folder);
/// For entries that come, go, or have been written.
std::optional<int> watch_entries(const Fd& watches, const fs::path& folder);
/// For files in it that are opened or read. A change with no name is of the folder itself.
std::optional<int> watch_opening(const Fd& watches, const fs::path& folder);
void end_watch(const Fd& watches, int watch);

struct Change {
  enum class Kind { arrived, changed, read, folder_gone, watch_ended, changes_lost };
  Kind kind = Kind::changed;
  int watch = 0;
  std::string name;
};
/// Never blocks.
std::vector<Change> read_changes(const Fd& watches);

}  // namespace grid::os
