#include "effects/git/travelling.hpp"

#include <set>

#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "effects/git/worktree.hpp"
#include "events/home.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// It goes with the worktree. `notes_folder` would wait for the git whose hook is asking.
Result<std::string> identity_for_workers(const fs::path& tree) {
  const fs::path note = git_folder_of(tree) / "grid-identity";
  if (!is_there(note)) GRID_TRY(replace_file(note, hex(random_bytes(8))));
  return read_file(note);
}

/// Builds take their version from the tags.
Result<std::vector<NamedCommit>> refs_for_workers(const Repo& repo, const fs::path& tree,
                                                  const Status& status, const std::string& base) {
  Refs refs = GRID_TRY(list_refs(
      repo, {"--merged=" + status.head, "--sort=-creatordate", "--count=100", "refs/tags/"}));
  if (const Result<Ref> branch = find_branch(repo, base); branch && base != status.branch)
    refs.push_back({branch_ref(base), branch->commit});
  if (has_mark(repo, git_folder_of(tree), "MERGE_HEAD"))
    refs.push_back({"MERGE_HEAD", GRID_TRY(resolve(repo, tree, "MERGE_HEAD"))});
  std::vector<NamedCommit> named;
  for (const Ref& ref : refs) named.push_back({ref.name, ref.commit});
  return named;
}

/// A worker has no login for Git LFS or for a submodule's remote, so those go as plain files.
Result<Paths> files_from_elsewhere(const Repo& repo, const fs::path& tree) {
  Paths files = GRID_TRY(read_paths(repo, tree, {"ls-files", "-z", "--", ":(attr:filter=lfs)"}));
  if (!is_there(tree / ".gitmodules")) return files;
  const Paths listed = GRID_TRY(read_paths(repo, tree, {"ls-files", "-z"}));
  const std::set<std::string> own(listed.begin(), listed.end());
  for (std::string& path :
       GRID_TRY(read_paths(repo, tree, {"ls-files", "-z", "--recurse-submodules"}))) {
    if (!own.contains(path)) files.push_back(std::move(path));
  }
  return files;
}

}  // namespace

Result<TreeState> state_for_a_worker(const Repo& repo, const fs::path& tree,
                                     const std::string& base) {
  const Status status = GRID_TRY(status_of(repo, tree));
  std::set<std::string> files;
  for (const Change& change : status.changes) {
    if (!change.is_repository) files.insert(change.path);
  }
  for (std::string& path : GRID_TRY(private_files(repo))) files.insert(std::move(path));
  for (std::string& path : GRID_TRY(files_from_elsewhere(repo, tree)))
    files.insert(std::move(path));
  return TreeState{.identity = GRID_TRY(identity_for_workers(tree)),
                   .head = status.head,
                   .branch = status.branch,
                   .refs = GRID_TRY(refs_for_workers(repo, tree, status, base)),
                   .shallow = read_file(GRID_TRY(common_folder(repo)) / "shallow").value_or(""),
                   .files = {files.begin(), files.end()},
                   .kept_out = GRID_TRY(included_files(repo))};
}

}  // namespace grid::git
