// Submodules that the work has moved.

#include "effects/git/hooks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/parts/entries.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// False if its folder is only a copy, and it still lies where it did.
Result<bool> follow_to_folder(const Repo& repo, const WorktreeState& worktree,
                              const WorktreeState& submodule) {
  const fs::path& module = submodule.git_folder;
  const fs::path known =
      real_path(module / GRID_TRY(Config::of(repo, module)).value("core.worktree"));
  if (known == submodule.path) return true;
  if (is_there(known / ".git")) return false;
  const auto step = [&](Arguments arguments) {
    return change(repo, without_hooks({worktree.path, std::move(arguments)}));
  };
  const std::string path = submodule.path.lexically_relative(worktree.path);
  GRID_TRY(step({"update-index", "--add", "--replace", "--", path}));
  // Last, since it says that the move is known.
  GRID_TRY(step({"config", "--file", module / "config", "core.worktree",
                 submodule.path.lexically_relative(module)}));
  return true;
}

/// The newest commit of its remote that has exactly that tree. Empty if there is none.
Result<std::string> published_commit_of(const Repo& repo, const WorktreeState& submodule,
                                        const std::string& tree) {
  const std::string commits = GRID_TRY(
      read(repo, submodule.path,
           {"log", "--remotes", "--max-count=50000", "--no-show-signature", "--format=%T %H"}));
  for (const std::string_view line : lines_of(commits)) {
    if (line.starts_with(tree + " ")) return std::string(line.substr(tree.size() + 1));
  }
  return "";
}

Result<> follow_to_commit(const Repo& repo, const WorktreeState& submodule) {
  const Status status = GRID_TRY(status_of(repo, submodule.path));
  if (status.changes.empty()) return {};
  Staging staging;
  for (const Change& change : status.changes)
    (change.deleted ? staging.remove : staging.add).push_back(change.path);
  const std::string commit = GRID_TRY(
      published_commit_of(repo, submodule, GRID_TRY(write_tree(repo, submodule, staging))));
  if (commit.empty()) return {};
  GRID_TRY(clear_stale_locks(repo, submodule));
  GRID_TRY(change(repo, without_hooks({submodule.path, {"read-tree", "--reset", commit}})));
  GRID_TRY(
      change(repo, without_hooks({submodule.path, {"update-ref", "--no-deref", "HEAD", commit}})));
  return {};
}

}  // namespace

Result<> follow_submodule_moves(const Repo& repo, const WorktreeState& worktree) {
  const std::vector<fs::path> modules = modules_in(worktree.git_folder);
  if (!is_sandboxed(repo) || modules.empty()) return {};
  for (const std::string& path : declared_submodules(worktree)) {
    const fs::path folder = worktree.path / path;
    if (real_path(folder) != folder || !is_within(folder, worktree.path)) continue;
    const WorktreeState submodule{folder, git_folder_of(folder)};
    if (!contains(modules, submodule.git_folder)) continue;
    // Changes that are no such move stay, and are named before a delivery.
    if (GRID_TRY(follow_to_folder(repo, worktree, submodule)))
      std::ignore = follow_to_commit(repo, submodule);
  }
  return {};
}

Result<Paths> lagging_submodules(const Repo& repo, const std::string& base,
                                 const std::string& landed) {
  Paths lagging;
  if (!is_there(repo.root / ".gitmodules") || !GRID_TRY(holds(repo, "HEAD", landed)))
    return lagging;
  const Arguments differences{"diff-tree",    "-r",          "-z",
                              "--no-renames", "--no-abbrev", "--ignore-submodules=none",
                              base,           landed};
  for (const auto& [path, entry] : entries_in(GRID_TRY(read(repo, repo.root, differences)))) {
    if (entry.mode == "160000" && resolve(repo, repo.root / path, "HEAD") != entry.id)
      lagging.push_back(path);
  }
  return lagging;
}

}  // namespace grid::git
