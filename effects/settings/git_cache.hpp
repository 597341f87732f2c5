#pragma once
// What settings need to know from git, asked again only when git's own files have changed.

#include <mutex>

#include "effects/git/git.hpp"

namespace grid::settings {

/// Thread-safe. No lock is held while git runs.
class GitCache {
 public:
  /// Whether `file`, which lies in a folder at the top of the checkout, came with the repository.
  /// So it does if that folder is a tracked link or a submodule. Fails if git cannot say.
  Result<bool> tracks(const git::Repo& repo, const fs::path& file);
  /// True if git cannot say, since the default for a remote changes no branch.
  bool has_remote(const git::Repo& repo);

 private:
  struct Answer {
    std::string stamp;
    std::string output;
  };

  /// Git's output, which may only change together with `witness`.
  Result<std::string> ask(const git::Repo& repo, const git::Arguments& arguments,
                          const fs::path& witness);

  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
};

}  // namespace grid::settings
