// Knowing commits and branches again.

#include <fmt/core.h>

#include <set>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/git/undoing.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// Whether each commit that `base` lacks has one there with the same patch.
Result<bool> has_patches_of(const Repo& repo, const std::string& base, const std::string& commit,
                            const std::vector<std::string>& aside) {
  Arguments listing{"rev-list",     "--no-merges", "--cherry-pick",
                    "--right-only", "-1",          base + "..." + commit};
  for (const std::string& other : aside) listing.push_back("^" + other);
  listing.emplace_back("--");
  return GRID_TRY(read_line(repo, repo.root, listing)).empty();
}

/// How many of `paths` differ between the two.
Result<std::size_t> count_changed(const Repo& repo, const std::set<std::string>& paths,
                                  const std::string& from, const std::string& to) {
  const Paths changed = GRID_TRY(paths_between(repo, from, to));
  return std::count_if(changed.begin(), changed.end(),
                       [&](const std::string& path) { return paths.contains(path); });
}

}  // namespace

Result<bool> has_changes_of(const Repo& repo, const std::string& base, const std::string& commit,
                            const std::vector<std::string>& aside) {
  const Result<std::string> fork = merge_base(repo, base, commit);
  // The first commit of all may have been reworded.
  if (!fork) return has_patches_of(repo, base, commit, aside);
  if (*fork == commit) return true;
  const Paths changed = GRID_TRY(paths_between(repo, *fork, commit));
  const std::set<std::string> paths(changed.begin(), changed.end());
  if (GRID_TRY(count_changed(repo, paths, commit, base)) == 0) return true;
  if (GRID_TRY(has_patches_of(repo, base, commit, aside))) return true;
  if (GRID_TRY(count_changed(repo, paths, *fork, base)) == 0) return false;
  return has_patches_of(repo, base, GRID_TRY(as_one_commit(repo, *fork, commit)), {});
}

std::string new_name_of(const Repo& repo, const std::string& branch) {
  const Result<std::string> tip = branch_tip(repo, branch);
  if (tip || tip.error().code != "unknown_branch") return {};
  // A branch takes its reflog along, so this holds however often it has been renamed.
  const std::string renamed = fmt::format("Branch: renamed {} to ", branch_ref(branch));
  const std::string entries =
      read(repo, repo.root,
           {"log", "--walk-reflogs", "--no-show-signature", "--fixed-strings",
            "--grep-reflog=" + renamed, "--format=%gd", "--branches", "--"})
          .value_or("");
  std::set<std::string_view> names;
  for (const std::string_view entry : lines_of(entries))
    names.insert(entry.substr(0, entry.rfind("@{")));
  return names.size() == 1 ? std::string(*names.begin()) : "";
}

}  // namespace grid::git
