#include "effects/git/parts/nested.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/status.hpp"
#include "effects/git/worktree.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr const char* update_due = "submodule-update-due";
// In a submodule's git folder: the commit it was cloned at, which may be on no remote branch.
constexpr const char* cloned_at = "grid-cloned-at";

/// The path that a line of .gitmodules gives, if it gives one.
std::string_view path_in(std::string_view line) {
  const std::size_t equals = line.find('=');
  if (equals == line.npos || trim(line.substr(0, equals)) != "path") return {};
  std::string_view path = trim(line.substr(equals + 1));
  // Git quotes a path with an odd character in it. A person may add a slash, or a comment.
  path = path.starts_with('"') ? path.substr(1, path.find('"', 1) - 1)
                               : trim(path.substr(0, path.find_first_of("#;")));
  if (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

void collect_modules(const fs::path& folder, std::vector<fs::path>& found) {
  for (const fs::path& entry : paths_in(folder)) {
    const bool is_module = is_there(entry / "HEAD") && is_there(entry / "objects");
    if (is_module) found.push_back(entry);
    collect_modules(is_module ? entry / "modules" : entry, found);
  }
}

/// A command in a submodule's git folder, which works without its checkout.
Call in_module(const fs::path& module, Arguments arguments, std::string input = {}) {
  arguments.insert(arguments.begin(), {"--git-dir=.", "--work-tree=."});
  return {module, std::move(arguments), std::move(input)};
}

/// Commits that did not come from the submodule's remote, one a line.
Result<std::string> local_commits(const Repo& repo, const fs::path& module) {
  Arguments arguments = {"rev-list", "--ignore-missing", "HEAD", "--branches", "refs/stash"};
  arguments.insert(arguments.end(), {"--not", "--remotes", "FETCH_HEAD"});
  if (is_there(module / cloned_at)) arguments.push_back(line_in(module / cloned_at));
  arguments.emplace_back("--");
  return query(repo, in_module(module, arguments));
}

bool user_has(const Repo& repo, const fs::path& module, const std::string& commits) {
  const auto unreached =
      query(repo, in_module(module, {"rev-list", "--stdin", "--not", "--all"}, commits));
  return unreached && unreached->empty();
}

/// An update moves a detached HEAD, which may be all that names a commit made there.
Result<> name_local_commits(const Repo& repo, const fs::path& module) {
  if (!head_branch(repo, module).empty()) return {};
  const std::string head(trim(GRID_TRY(query(repo, in_module(module, {"rev-parse", "HEAD"})))));
  if (GRID_TRY(local_commits(repo, module)).find(head) == std::string::npos) return {};
  const std::string branch = "refs/heads/grid-saved-" + short_commit(head);
  GRID_TRY(change(repo, in_module(module, {"update-ref", branch, head})));
  return {};
}

Result<> check_out_submodules(const Repo& repo, const WorktreeState& worktree) {
  const std::vector<fs::path> before = modules_in(worktree.git_folder);
  for (const fs::path& module : before) GRID_TRY(name_local_commits(repo, module));
  const auto updated =
      change(repo, {worktree.path, {"submodule", "update", "--init", "--recursive"}});
  for (const fs::path& module : modules_in(worktree.git_folder)) {
    if (contains(before, module)) continue;
    const auto head = query(repo, in_module(module, {"rev-parse", "HEAD"}));
    if (head) GRID_TRY(replace_file(module / cloned_at, *head));
  }
  if (!updated) return Failure(updated.error());
  return {};
}

Failure nested_work(std::string message, std::string hint) {
  return refused("nested_work", std::move(message), std::move(hint));
}

/// Spares most projects a call of git: an index without a submodule lacks the bytes of its mode.
bool may_have_submodules(const fs::path& git_folder) {
  using namespace std::string_view_literals;
  const auto is_split = [](const fs::path& file) {
    return file.filename().native().starts_with("sharedindex.");
  };
  const auto files = paths_in(git_folder);
  const Result<std::string> index = read_file(git_folder / "index");
  return !index || index->find("\0\0\xE0\0"sv) != std::string::npos ||
         std::any_of(files.begin(), files.end(), is_split);
}

/// Spares a small tree two calls of git. A large one is left to git, which skips what is ignored.
bool may_hold_repositories(const fs::path& worktree) {
  constexpr int most_entries = 2000;
  int entries = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator at(worktree, error), end; !error && at != end;
       at.increment(error)) {
    if (++entries > most_entries || (at.depth() > 0 && at->path().filename() == ".git"))
      return true;
  }
  return static_cast<bool>(error);
}

/// Folders that hold a repository, or files that git overlooks because it expects one.
Result<std::set<fs::path>> nested_folders(const Repo& repo, const WorktreeState& worktree) {
  std::set<fs::path> found;
  if (!may_have_submodules(worktree.git_folder) && !may_hold_repositories(worktree.path))
    return found;
  const Status status = GRID_TRY(status_of(repo, worktree.path));
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  for (const Change& change : status.changes) {
    if (change.is_repository && !kept.covers(change.path)) found.insert(change.path);
  }
  std::set<fs::path> seen;
  for (const std::string& entry : GRID_TRY(read_paths(repo, worktree.path, {"ls-files", "-sz"}))) {
    const fs::path path = entry.substr(entry.find('\t') + 1);
    if (entry.starts_with("160000") && !paths_in(worktree.path / path).empty()) found.insert(path);
    // Git does not report a repository made in a folder that has tracked files.
    fs::path folder = path.parent_path();
    for (; !folder.empty() && seen.insert(folder).second; folder = folder.parent_path()) {
      if (is_there(worktree.path / folder / ".git")) found.insert(folder);
    }
  }
  return found;
}

}  // namespace

std::vector<fs::path> modules_in(const fs::path& git_folder) {
  std::vector<fs::path> found;
  collect_modules(git_folder / "modules", found);
  return found;
}

Paths declared_submodules(const WorktreeState& worktree) {
  const std::string declared = line_in(worktree.path / ".gitmodules");
  Paths paths;
  for (const std::string_view line : lines_of(declared)) {
    if (const std::string_view path = path_in(line); !path.empty()) paths.emplace_back(path);
  }
  return paths;
}

Result<> expect_submodule_update(const WorktreeState& worktree) {
  return write_note(worktree, update_due, "");
}

bool awaits_submodule_update(const WorktreeState& worktree) {
  return is_there(worktree.note(update_due));
}

Result<> update_submodules(const Repo& repo, const WorktreeState& worktree) {
  if (is_there(worktree.path / ".gitmodules")) {
    if (!GRID_TRY(has_only_own_submodules(repo, worktree.path))) {
      return nested_work(
          fmt::format("a submodule of {} is a repository of its own", worktree.path.string()),
          "move it out of the worktree");
    }
    if (const auto done = check_out_submodules(repo, worktree); !done) {
      const std::string& said = done.error().message;
      return failed("setup_failed", "cannot check out the submodules: " + said,
                    said.find("did not contain") != std::string::npos
                        ? "that commit is not on the submodule's remote: push it there, then retry"
                        : "make `git submodule update --init --recursive` work without a terminal");
    }
  }
  drop_note(worktree, update_due);
  return {};
}

Result<> require_submodule_commits_elsewhere(const Repo& repo, const WorktreeState& worktree) {
  for (const fs::path& module : modules_in(worktree.git_folder)) {
    const std::string commits = GRID_TRY(local_commits(repo, module));
    const fs::path name = module.lexically_relative(worktree.git_folder / "modules");
    if (commits.empty() || user_has(repo, git_folder_of(repo.root) / "modules" / name, commits)) {
      continue;
    }
    return nested_work(
        fmt::format("the commit {} of the submodule {} exists only in the worktree {}",
                    short_commit(commits), name.string(), worktree.path.string()),
        fmt::format("push it, or fetch it from {} into a branch of your own copy of the submodule",
                    module.string()));
  }
  return {};
}

Result<bool> has_only_own_submodules(const Repo& repo, const fs::path& worktree) {
  const fs::path git_folder = git_folder_of(worktree);
  if (!may_have_submodules(git_folder)) return true;
  for (const std::string& entry : GRID_TRY(read_paths(repo, worktree, {"ls-files", "-sz"}))) {
    const fs::path folder = worktree / entry.substr(entry.find('\t') + 1);
    if (!entry.starts_with("160000") || !is_there(folder / ".git")) continue;
    if (!is_within(git_folder_of(folder), git_folder / "modules")) return false;
    if (!GRID_TRY(has_only_own_submodules(repo, folder))) return false;
  }
  return true;
}

Result<> require_no_nested_work(const Repo& repo, const WorktreeState& worktree) {
  for (const fs::path& name : GRID_TRY(nested_folders(repo, worktree))) {
    const fs::path folder = worktree.path / name;
    if (!is_within(git_folder_of(folder), worktree.git_folder / "modules")) {
      return nested_work(
          fmt::format("{} is a repository of its own, which Grid cannot save", folder.string()),
          "move it out of the worktree, or delete its .git to make its files part of the work");
    }
    if (!GRID_TRY(status_of(repo, folder)).changes.empty()) {
      return nested_work(
          fmt::format("the submodule {} has changes that are not committed", folder.string()),
          "commit and push them there, or undo them");
    }
  }
  return require_submodule_commits_elsewhere(repo, worktree);
}

Result<> require_self_contained(const Repo& repo, const fs::path& worktree) {
  return require_no_nested_work(repo, GRID_TRY(enter(repo, worktree)));
}

}  // namespace grid::git
