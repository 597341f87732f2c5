#pragma once
// What a tree or an index has at some paths.

#include "effects/git/call.hpp"

namespace grid::git {

struct Entry {
  std::string mode;  // All zeros if there is nothing.
  std::string id;
};
using Entries = std::map<std::string, Entry>;

/// The later side of a raw diff, made with -z and --no-renames.
Entries entries_in(std::string_view differences);
/// As `git update-index -z --index-info` reads them: removals first, as they make room.
std::string index_lines(const Entries& entries);

/// Overwrites these files with what the checkout's index has. Runs no hook.
Result<> check_out_from_index(const Repo& repo, const fs::path& checkout, const Paths& paths);

}  // namespace grid::git
