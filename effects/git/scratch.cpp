// Detached worktrees, for tests and merges.

#include <fmt/core.h>

#include "effects/git/crypt.hpp"
#include "effects/git/hooks.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "effects/git/variants.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

bool is_scratch(const WorktreeState& worktree) {
  return worktree.sound && worktree.claim == Claim{};
}

/// Is there from before a worktree is added until it is claimed. After a crash between the two, it
/// would otherwise pass for someone else's, and be kept for ever.
fs::path intent_for(const fs::path& path) {
  return path.string() + ".adding";
}

void drop_intent(const fs::path& path) {
  remove_file(intent_for(path));
}

Result<WorktreeState> add_scratch(const Repo& repo, const fs::path& path,
                                  const std::string& commit) {
  GRID_TRY(make_folder(path.parent_path()));
  GRID_TRY(replace_file(intent_for(path), ""));
  Result<WorktreeState> worktree = add_worktree(repo, path, {}, commit);
  if (worktree) drop_intent(path);
  return worktree;
}

Failure not_scratch(const fs::path& path) {
  return refused("not_scratch", path.string() + " is a card's worktree, not a scratch one");
}

Result<WorktreeState> survey_scratch(const Repo& repo, const fs::path& path) {
  WorktreeState worktree = GRID_TRY(survey(repo, path));
  if (worktree.sound && !worktree.claim && is_there(intent_for(worktree.path))) {
    GRID_TRY(record_claim(worktree, {}));
  }
  drop_intent(worktree.path);
  if (!worktree.claim || worktree.claim->branch.empty()) return worktree;
  return not_scratch(path);
}

Result<WorktreeState> enter_scratch(const Repo& repo, const fs::path& path) {
  WorktreeState worktree = GRID_TRY(enter(repo, path));
  if (!is_scratch(worktree)) return not_scratch(path);
  return worktree;
}

/// What a job left in it goes, but a nested repository is nobody's to delete: that is moved aside.
Result<> remove_scratch(const Repo& repo, const WorktreeState& worktree) {
  if (!is_scratch(worktree)) return vacate(repo, worktree);
  GRID_TRY(release_hooks(repo, worktree.path));
  return require_no_nested_work(repo, worktree) ? demolish(worktree) : vacate(repo, worktree);
}

/// Nothing unless it is a plain file of the tree, with no link on the way to it.
std::optional<fs::file_time_type> time_of(const WorktreeState& worktree, const std::string& path) {
  const fs::path file = (worktree.path / path).lexically_normal();
  const bool is_plain = is_within(file, worktree.path) && real_path(file) == file &&
                        kind_of_file(file) == fs::file_type::regular;
  if (!is_plain) return std::nullopt;
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

void date_after(const WorktreeState& worktree, const std::string& path, fs::file_time_type before) {
  const auto earliest = std::chrono::floor<std::chrono::seconds>(before) + std::chrono::seconds(1);
  const auto time = time_of(worktree, path);
  std::error_code ignored;
  if (time && *time < earliest) fs::last_write_time(worktree.path / path, earliest, ignored);
}

Result<> check_out_what_differs(const Repo& repo, const WorktreeState& worktree,
                                const std::string& commit) {
  const auto step = [&](Arguments arguments) {
    return change(repo, without_hooks({worktree.path, std::move(arguments)}));
  };
  GRID_TRY(step({"update-index", "-q", "--unmerged", "--refresh"}));
  std::map<std::string, fs::file_time_type> times;
  const Arguments differing = {"diff-index", "-z", "--name-only", "--no-renames", commit, "--"};
  for (const std::string& path : GRID_TRY(read_paths(repo, worktree.path, differing))) {
    if (const auto time = time_of(worktree, path)) times[path] = *time;
  }
  // Not `git reset`, which would move a branch that a job has switched to.
  GRID_TRY(step({"read-tree", "--reset", "-u", commit}));
  GRID_TRY(step({"update-ref", "--no-deref", "HEAD", commit}));
  for (const auto& [path, before] : times) date_after(worktree, path, before);
  return {};
}

}  // namespace

Result<> open_scratch(const Repo& repo, const fs::path& path, const std::string& commit) {
  GRID_TRY(require_consent_to_decrypt(repo));
  WorktreeState worktree = GRID_TRY(survey_scratch(repo, path));
  const std::string wanted = GRID_TRY(full_id(repo, commit));
  if (!is_scratch(worktree) || resolve(repo, worktree.path, "HEAD").value_or("") != wanted) {
    GRID_TRY(remove_scratch(repo, worktree));
    worktree = GRID_TRY(add_scratch(repo, worktree.path, wanted));
  } else if (is_furnished(worktree)) {
    return {};
  }
  return furnish(repo, worktree);
}

Result<> name_branch_in_scratch(const Repo& repo, const fs::path& path, const std::string& branch) {
  const WorktreeState worktree = GRID_TRY(enter_scratch(repo, path));
  if (resolve(repo, worktree.path, branch_ref(branch)) !=
      GRID_TRY(resolve(repo, worktree.path, "HEAD")))
    return {};
  GRID_TRY(
      change(repo, without_hooks({worktree.path, {"symbolic-ref", "HEAD", branch_ref(branch)}})));
  return {};
}

Result<> close_scratch(const Repo& repo, const fs::path& path) {
  const WorktreeState worktree = GRID_TRY(survey_scratch(repo, path));
  clear_rubble(worktree.path);
  const bool is_foreign = !worktree.registered() || (worktree.sound && !worktree.claim);
  if (is_foreign) return {};
  return remove_scratch(repo, worktree);
}

Result<> reset_scratch(const Repo& repo, const fs::path& path, const std::string& commit) {
  const WorktreeState worktree = GRID_TRY(enter_scratch(repo, path));
  GRID_TRY(clear_stale_locks(repo, worktree));
  GRID_TRY(check_out_what_differs(repo, worktree, GRID_TRY(full_id(repo, commit))));
  GRID_TRY(update_submodules(repo, worktree));

  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  const Status status = GRID_TRY(status_of(repo, worktree.path));
  for (const Change& change : status.changes) {
    if (change.untracked && !kept.covers(change.path))
      remove_with_empty_folders(worktree, change.path);
  }
  return {};
}

Result<> overwrite_in_scratch(const Repo& repo, const fs::path& scratch, const std::string& path,
                              std::string_view text) {
  const WorktreeState worktree = GRID_TRY(enter_scratch(repo, scratch));
  const auto before = time_of(worktree, path);
  if (!before) {
    return bad_input("bad_path", fmt::format("\"{}\" is no plain file inside the worktree", path));
  }
  GRID_TRY(replace_file(worktree.path / path, text));
  date_after(worktree, path, *before);
  return {};
}

}  // namespace grid::git
