#include <fmt/core.h>

#include "effects/git/call.hpp"
#include "effects/git/inspect.hpp"

namespace grid::git {

Result<> copy_tree(const Repo& repo, const std::string& commit, const fs::path& folder) {
  if (is_there(folder) && !(is_folder(folder) && paths_in(folder).empty())) {
    return bad_input("not_empty", fmt::format("{} is in the way", folder.string()),
                     "name a folder that is empty, or not there yet");
  }
  GRID_TRY(read(repo, repo.root, {"cat-file", "-e", "--end-of-options", commit + "^{tree}"}));
  GRID_TRY(make_folder(folder));
  // With an index of its own, so that the repository does not change.
  const fs::path index = folder / ".grid-index";
  const auto step = [&](Arguments arguments) {
    return query(repo, {repo.root, std::move(arguments), "", {{"GIT_INDEX_FILE", index}}});
  };
  Result<std::string> copied =
      step({"read-tree", "--no-sparse-checkout", "--end-of-options", commit});
  if (copied) copied = step({"checkout-index", "--all", "--prefix=" + (folder / "").string()});
  remove_file(index);
  GRID_TRY(copied);
  return {};
}

}  // namespace grid::git
