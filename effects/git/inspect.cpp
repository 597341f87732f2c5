#include "effects/git/inspect.hpp"

namespace grid::git {

bool is_tracked(const Repo& repo, const fs::path& file) {
  const auto listed = read(repo, repo.root, {"--literal-pathspecs", "ls-files", "-z", "--", file});
  return listed && !listed->empty();
}

}  // namespace grid::git
