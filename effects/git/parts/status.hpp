#pragma once
// `git status`, whatever the user's settings.

#include <set>

#include "effects/git/call.hpp"

namespace grid::git {

struct Change {
  std::string path;
  bool untracked = false;
  bool unmerged = false;
  bool in_head = false;
  bool staged = false;    // The index differs from HEAD.
  bool unstaged = false;  // The file differs from the index.
  bool deleted = false;   // The index has it, and the folder does not.
  bool is_repository = false;
  bool was_submodule = false;  // In HEAD.
  std::string indexed;         // The index's object, if only a plain file's content differs.
};

struct Status {
  std::string head;    // Empty before a first commit.
  std::string branch;  // Empty when detached.
  std::vector<Change> changes;
  std::set<std::string> seemingly_changed;  // Git lists these too; see line_ends.hpp.

  Paths conflicts() const;
};

enum class Untracked { listed, left_out };
/// Lists no ignored file.
Result<Status> status_of(const Repo& repo, const fs::path& checkout,
                         Untracked untracked = Untracked::listed);

/// Files, and folders that are ignored whole, which end in "/".
Result<Paths> ignored_in(const Repo& repo, const fs::path& checkout);

/// The paths that differ between two commits. `filter` is as for --diff-filter.
Result<Paths> paths_between(const Repo& repo, const std::string& from, const std::string& to,
                            const std::string& filter = "ADMT");

}  // namespace grid::git
