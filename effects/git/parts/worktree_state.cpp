#include "effects/git/parts/worktree_state.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "effects/git/crypt.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

std::optional<Claim> claim_on(const WorktreeState& worktree) {
  const auto text = read_file(worktree.note("claim"));
  if (!text) return std::nullopt;
  const Paths parts = split_at_nul(*text);
  return parts.size() == 2 ? Claim{parts[0], parts[1]} : Claim{};
}

bool is_sound(const WorktreeState& worktree) {
  if (kind_of_file(worktree.path) != fs::file_type::directory) return false;
  if (git_folder_of(worktree.path) != worktree.git_folder) return false;
  const bool half_made = line_in(worktree.git_folder / "locked") == "initializing";
  return is_there(worktree.git_folder / "index") && (worktree.claim || !half_made);
}

fs::path place_beside(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path place = fmt::format("{}.aside-{}", path.string(), number);
    if (!is_there(place)) return place;
  }
}

fs::path rubble_of(const fs::path& path) {
  return path.string() + ".removing";
}

/// Removes this one registration, where `git worktree prune` would take the user's as well.
Result<> unregister(const WorktreeState& worktree) {
  // Without its HEAD the rest is no worktree, and without gitdir it could not be found again.
  std::error_code error;
  fs::remove(worktree.git_folder / "HEAD", error);
  for (const fs::path& entry : paths_in(worktree.git_folder)) {
    if (entry.filename() != "gitdir") fs::remove_all(entry, error);
  }
  fs::remove_all(worktree.git_folder, error);
  if (!error) return {};
  return failed("system_error",
                fmt::format("cannot remove {}: {}", worktree.git_folder.string(), error.message()));
}

/// Where the submodules of a lost worktree wait for the next one, if they hold unique commits.
Result<fs::path> shelter_of(const Repo& repo, const WorktreeState& worktree) {
  return GRID_TRY(common_folder(repo)) / "grid-modules" / worktree.path.filename();
}

Result<> shelter_submodules(const Repo& repo, const WorktreeState& worktree) {
  if (require_submodule_commits_elsewhere(repo, worktree)) return {};
  const fs::path shelter = GRID_TRY(shelter_of(repo, worktree));
  GRID_TRY(make_folder(shelter.parent_path()));
  if (is_there(shelter)) GRID_TRY(move_path(shelter, place_beside(shelter)));
  return move_path(worktree.git_folder / "modules", shelter);
}

Result<> move_remains_aside(const WorktreeState& worktree) {
  if (kind_of_file(worktree.path) == fs::file_type::directory) remove_file(worktree.path);
  if (!is_there(worktree.path)) return {};

  // A link to the old registration would come to mean the new one.
  const fs::path link = worktree.path / ".git";
  const fs::path target = git_folder_of(worktree.path);
  if (kind_of_file(worktree.path) == fs::file_type::directory &&
      kind_of_file(link) == fs::file_type::regular &&
      (target.empty() || target == worktree.git_folder)) {
    GRID_TRY(move_path(link, place_beside(link)));
  }
  return move_path(worktree.path, place_beside(worktree.path));
}

/// Git hands a new worktree the settings of the user's checkout, which may be sparse.
Result<> forget_sparseness(const Repo& repo, const WorktreeState& worktree) {
  const fs::path settings = worktree.git_folder / "config.worktree";
  if (!is_there(settings)) return {};
  for (const char* key : {"core.sparseCheckout", "index.sparse"}) {
    GRID_TRY(change(repo, {worktree.path, {"config", "--file", settings, key, "false"}}));
  }
  return {};
}

}  // namespace

Result<> move_path(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return {};
  return system_failure(fmt::format("move {} to {}", from.string(), to.string()));
}

Result<WorktreeState> survey(const Repo& repo, const fs::path& path) {
  await_guarded(repo.lock);
  const fs::path named = path.has_filename() ? path : path.parent_path();
  WorktreeState worktree{
      .path = (real_path(named.parent_path()) / named.filename()).lexically_normal()};
  if (!path.is_absolute() || !worktree.path.has_filename() ||
      is_within(real_path(repo.root), worktree.path) ||
      is_within(GRID_TRY(common_folder(repo)), worktree.path)) {
    return refused("not_a_worktree",
                   fmt::format("\"{}\" is no place for a worktree of Grid's", path.string()),
                   "name an absolute path that does not hold the project itself");
  }
  for (const Registration& registration : GRID_TRY(linked_worktrees_at(repo, worktree.path))) {
    worktree.git_folder = registration.git_folder;
    worktree.claim = claim_on(worktree);
    worktree.sound = is_sound(worktree);
    if (worktree.sound) break;
  }
  return worktree;
}

Result<WorktreeState> enter(const Repo& repo, const fs::path& path) {
  WorktreeState worktree = GRID_TRY(survey(repo, path));
  if (worktree.sound && worktree.claim) return worktree;
  return failed(
      "worktree_lost", fmt::format("the worktree {} is gone or damaged", path.string()),
      "retry the card: Grid moves aside what is there and makes it again from its branch");
}

Result<WorktreeState> state_of(const Repo& repo, const Worktree& tree) {
  if (tree.is_users()) return WorktreeState{repo.root, git_folder_of(repo.root)};
  return enter(repo, tree.path);
}

Result<> clear_stale_locks(const Repo& repo, const WorktreeState& worktree) {
  for (const char* name :
       {"index.lock", "HEAD.lock", "ORIG_HEAD.lock", "reftable/tables.list.lock"}) {
    clear_stale_lock(worktree.git_folder / name);
  }
  if (worktree.claim && !worktree.claim->branch.empty()) {
    clear_stale_lock(GRID_TRY(common_folder(repo)) / branch_ref(worktree.claim->branch + ".lock"));
  }
  return {};
}

Result<> write_note(const WorktreeState& worktree, const fs::path& name, std::string_view text) {
  GRID_TRY(make_folder(worktree.note(name).parent_path()));
  return replace_file(worktree.note(name), text, Durability::synced);
}

void drop_note(const WorktreeState& worktree, const fs::path& name) {
  remove_file(worktree.note(name));
}

void remove_with_empty_folders(const WorktreeState& worktree, fs::path path) {
  while (!path.empty() && remove_file(worktree.path / path)) path = path.parent_path();
}

Result<> record_claim(WorktreeState& worktree, const Claim& claim) {
  worktree.claim = claim;
  return write_note(worktree, "claim", join_with_nul({claim.refs, claim.branch}));
}

Result<fs::path> notes_folder(const Repo& repo, const fs::path& worktree) {
  const fs::path folder = GRID_TRY(enter(repo, worktree)).note("notes");
  GRID_TRY(make_folder(folder));
  return folder;
}

Result<WorktreeState> add_worktree(const Repo& repo, const fs::path& path, const Claim& claim,
                                   const std::string& commit) {
  GRID_TRY(make_folder(path.parent_path()));
  Call call{repo.root, GRID_TRY(options_with_crypt_keys(repo))};
  call.arguments.insert(call.arguments.end(),
                        {"-c", "core.sparseCheckout=false", "worktree", "add", "--quiet"});
  if (claim.branch.empty()) call.arguments.emplace_back("--detach");
  call.arguments.insert(call.arguments.end(),
                        {"--", path, claim.branch.empty() ? commit : claim.branch});
  const Finished finished = GRID_TRY(try_change(repo, call));

  // The status is also that of the post-checkout hook, which cannot undo the checkout.
  WorktreeState worktree = GRID_TRY(survey(repo, path));
  if (!worktree.sound) return git_failure(repo, call.arguments, finished);
  GRID_TRY(lend_crypt_keys(repo, worktree.git_folder));
  GRID_TRY(forget_sparseness(repo, worktree));
  GRID_TRY(record_claim(worktree, claim));
  const fs::path shelter = GRID_TRY(shelter_of(repo, worktree));
  if (is_there(shelter) && !is_there(worktree.git_folder / "modules")) {
    GRID_TRY(move_path(shelter, worktree.git_folder / "modules"));
  }
  return worktree;
}

Result<> vacate(const Repo& repo, const WorktreeState& worktree) {
  if (worktree.sound) {  // As `git worktree move` does, but that refuses submodules.
    const fs::path place = place_beside(worktree.path);
    GRID_TRY(move_path(worktree.path, place));
    return replace_file(worktree.git_folder / "gitdir", (place / ".git").string() + "\n");
  }
  GRID_TRY(move_remains_aside(worktree));
  if (!worktree.registered()) return {};
  GRID_TRY(shelter_submodules(repo, worktree));
  return unregister(worktree);
}

Result<> demolish(const WorktreeState& worktree) {
  // Renamed first, so that a half-deleted tree is never taken for an agent's work.
  clear_rubble(worktree.path);
  const fs::path rubble = rubble_of(worktree.path);
  if (is_there(rubble)) GRID_TRY(move_path(rubble, place_beside(rubble)));
  GRID_TRY(move_path(worktree.path, rubble));
  GRID_TRY(unregister(worktree));
  clear_rubble(worktree.path);
  return {};
}

void clear_rubble(const fs::path& path) {
  remove_tree(rubble_of(path));
}

}  // namespace grid::git
