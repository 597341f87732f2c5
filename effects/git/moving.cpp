#include "effects/git/moving.hpp"

#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"

namespace grid::git {
namespace {

constexpr std::string_view link_prefix = "gitdir: ";

/// An agent may have put anything in its place.
bool has_a_plain_link(const fs::path& checkout) {
  const fs::path link = checkout / ".git";
  return kind_of_file(link) == fs::file_type::regular && real_path(link) == link &&
         line_in(link).starts_with(link_prefix);
}

Result<> write_link(const fs::path& checkout, const fs::path& git_folder) {
  return replace_file(checkout / ".git", std::string(link_prefix) + git_folder.native() + "\n",
                      Durability::synced);
}

/// A submodule and its git folder name each other by relative paths, which held where it `was`.
Result<> relink_submodule(const Repo& repo, const Registration& worktree, const fs::path& module,
                          const fs::path& was) {
  const Arguments setting{"config", "--file", module / "config", "core.worktree"};
  const std::string named = read_line(repo, repo.root, setting).value_or("");
  const fs::path checkout = (was / named).lexically_normal();
  if (!is_within(checkout, worktree.path) || !has_a_plain_link(checkout)) return {};
  Call call{repo.root, setting};
  call.arguments.push_back(checkout);
  GRID_TRY(change(repo, call));
  return write_link(checkout, module);
}

Result<> relink_worktree(const Repo& repo, const Registration& worktree) {
  if (!has_a_plain_link(worktree.path) || git_folder_of(worktree.path) == worktree.git_folder)
    return {};
  const fs::path was = worktree.path / line_in(worktree.path / ".git").substr(link_prefix.size());
  for (const fs::path& module : modules_in(worktree.git_folder)) {
    const fs::path below = module.lexically_relative(worktree.git_folder);
    GRID_TRY(relink_submodule(repo, worktree, module, was / below));
  }
  // Last, since a repetition needs the old one.
  return write_link(worktree.path, worktree.git_folder);
}

}  // namespace

Result<std::string> first_commit(const Repo& repo) {
  const std::string base = branch_ref(GRID_TRY(detect_base(repo)));
  return read_line(repo, repo.root, {"rev-list", "--first-parent", "--max-parents=0", base, "--"});
}

bool has_commit(Repo repo, const std::string& commit) {
  repo.environment["GIT_ALLOW_PROTOCOL"] = "none";  // Or a partial clone would ask its remote.
  const Arguments arguments{"rev-parse", "--verify", "--quiet", commit + "^{commit}"};
  return ask(repo, repo.root, arguments).value_or(false);
}

Result<> relink_worktrees(const Repo& repo, const fs::path& folder) {
  for (const Registration& worktree : GRID_TRY(linked_worktrees(repo))) {
    if (is_within(worktree.path, real_path(folder))) GRID_TRY(relink_worktree(repo, worktree));
  }
  return {};
}

}  // namespace grid::git
