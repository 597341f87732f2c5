#pragma once
// Which of some files nobody meant to commit. One judgement serves a worktree and a history.

#include <functional>
#include <set>

#include "effects/git/call.hpp"
#include "effects/git/screen/junk.hpp"

namespace grid::git {

struct NewFile {
  std::string path;
  std::uintmax_t size = 0;
  std::string object;  // These two are empty for a file of a worktree.
  std::string commit;
};

using ContentVisitor = std::function<Result<>(const NewFile&, std::string_view)>;

/// Files that are new or changed.
struct NewFiles {
  std::vector<NewFile> files;
  Paths removed;                   // With them. A file that is only moved is as wanted as before.
  std::vector<std::string> bases;  // What these commits hold is wanted.
  Paths named;                     // By the plan.
  /// Shows the content of each.
  std::function<Result<>(const std::vector<const NewFile*>&, const ContentVisitor&)> read;
  std::set<std::string> to_be_encrypted;  // By git-crypt, on their way from a worktree.
};

struct Unwanted {
  NewFile file;
  Suspicion why;
  std::uint32_t line = 0;
  bool may_be_saved = true;  // In a snapshot, if the base tracks it.
};

/// In the order of the files.
Result<std::vector<Unwanted>> sift(const Repo& repo, const NewFiles& offer);

/// The files and folders that a person has accepted, by `git config --add grid.keep PATH`.
Result<Paths> accepted_paths(const Repo& repo);
/// Whether `name` is the path, a folder above it, or a pattern for it. The root names nothing.
bool names(std::string_view name, const std::string& path);
bool any_names(const Paths& list, const std::string& path);

}  // namespace grid::git
