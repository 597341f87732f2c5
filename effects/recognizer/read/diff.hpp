#pragma once
// What a branch changed. git pairs the files; their lines are compared here, so that neither a
// diff setting nor an attribute can hide one.

#include "effects/recognizer/read/tree.hpp"

namespace grid::recognizer {

struct Change {
  /// The path is empty on the side that lacks the file, and the text if it is binary or too large.
  Source before;
  Source after;
  /// The lines of `after` that no changed file lost: moving or indenting a line does not add it.
  std::vector<std::uint32_t> added;
  bool too_large = false;

  bool is_new() const { return before.path.empty(); }
  bool is_deleted() const { return after.path.empty(); }
  bool is_renamed() const { return !is_new() && !is_deleted() && before.path != after.path; }
  const std::string& path() const { return is_deleted() ? before.path : after.path; }
  bool adds(std::uint32_t line) const;
};

using Changes = std::vector<Change>;

struct Diff {
  Tree base;
  Tree tip;
  Changes changes;
};

Result<Diff> read_diff(const git::Repo& repo, const std::string& base, const std::string& commit);

/// Fills in `added`.
void find_added_lines(Changes& changes);

}  // namespace grid::recognizer
