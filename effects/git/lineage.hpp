#pragma once

#include <map>
#include <mutex>

#include "effects/git/git.hpp"

namespace grid::git {

/// The merge bases that git has named. Commits do not change, but a shallow clone may be deepened,
/// so keep one for a single piece of work only. Thread-safe.
class Lineage {
 public:
  /// Takes full ids. Empty if the two have no commit in common.
  static Result<std::string> latest_shared(const Repo& repo, const std::string& a,
                                           const std::string& b);

 private:
  using Pair = std::pair<std::string, std::string>;

  std::string recall(const std::string& a, const std::string& b);
  void remember(const std::string& a, const std::string& b, const std::string& shared);

  std::mutex mutex_;
  std::map<Pair, std::string> shared_;
};

}  // namespace grid::git
