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

Result<Paths> files_of_submodules(const Repo& repo, const fs::path& tree) {
  if (!is_there(tree / ".gitmodules")) return Paths();
  const Paths listed = GRID_TRY(read_paths(repo, tree, {"ls-files", "-z"}));
  const std::set<std::string> own(listed.begin(), listed.end());
  Paths files = GRID_TRY(read_paths(repo, tree, {"ls-files", "-z", "--recurse-submodules"}));
  std::erase_if(files, [&](const std::string& path) { return own.contains(path); });
  return files;
}

/// A path's merged entry has to go before its three sides can come.
Result<std::string> entries_of_conflicts(const Repo& repo, const fs::path& tree,
                                         const Status& status) {
  const Paths conflicts = status.conflicts();
  if (conflicts.empty()) return "";
  std::string entries;
  for (const std::string& path : conflicts)
    entries.append("0 ").append(status.head.size(), '0').append("\t").append(path) += '\0';
  return entries + GRID_TRY(read(repo, tree, {"ls-files", "-z", "--unmerged"}));
}

}  // namespace

Result<TreeState> state_for_a_worker(const Repo& repo, const fs::path& tree,
                                     const std::string& base) {
  const Status status = GRID_TRY(status_of(repo, tree));
  TreeState state{
      .identity = GRID_TRY(identity_for_workers(tree)),
      .head = status.head,
      .branch = status.branch,
      .refs = GRID_TRY(refs_for_workers(repo, tree, status, base)),
      .shallow = read_file(GRID_TRY(common_folder(repo)) / "shallow").value_or(""),
      .kept_out = GRID_TRY(included_files(repo)),
      .conflicts = GRID_TRY(entries_of_conflicts(repo, tree, status)),
      .filtered = GRID_TRY(read_paths(
          repo, tree, {"ls-files", "-z", "--", ":(attr:filter=lfs)", ":(attr:filter=git-crypt)"}))};

  // A worker has no login for Git LFS or for a submodule's remote, so those go as plain files.
  std::set<std::string> files(state.filtered.begin(), state.filtered.end());
  for (std::string& path : GRID_TRY(files_of_submodules(repo, tree))) files.insert(std::move(path));
  for (std::string& path : GRID_TRY(private_files(repo))) files.insert(std::move(path));
  for (const Change& change : status.changes) {
    if (change.is_repository) continue;
    files.insert(change.path);
    if (change.staged && !change.unmerged) state.staged.push_back(change.path);
    std::erase(state.filtered, change.path);
  }
  state.files.assign(files.begin(), files.end());
  return state;
}

}  // namespace grid::git
