#include "effects/git/parts/merge.hpp"

#include <fmt/core.h>

#include "effects/git/hooks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/line_ends.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/variants.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

/// A copy or a product of set-up yields to a file that has since come to be tracked.
Result<> make_way(const Repo& repo, const WorktreeState& worktree, const std::string& commit) {
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  if (kept.empty()) return {};
  const std::string head = GRID_TRY(resolve(repo, worktree.path, "HEAD"));
  for (const std::string& path : GRID_TRY(paths_between(repo, head, commit, "A"))) {
    const fs::path folder = (worktree.path / path).parent_path();
    if (kept.covers(path) && real_path(folder) == folder) remove_file(worktree.path / path);
  }
  return {};
}

}  // namespace

Call merge_call(const fs::path& folder, const std::string& branch, const Arguments& arguments) {
  // Unlike -c, --config-env copes with a "=" in the branch's name.
  const std::string no_options = fmt::format("--config-env=branch.{}.mergeoptions=NO_MERGE_OPTIONS",
                                             branch.empty() ? "HEAD" : branch);
  Call call{.folder = folder,
            .arguments = {no_options, "merge", "--strategy=ort", "--no-autostash", "--no-edit",
                          "--no-log", "--no-stat", "--cleanup=whitespace"},
            .variables = {{"NO_MERGE_OPTIONS", ""}},
            .has_final_message = contains(arguments, "-m")};
  call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
  return call;
}

Result<> renew_scratch(const Repo& repo, const MergeOrder& order, const std::string& commit,
                       const std::vector<std::string>& hooks) {
  GRID_TRY(close_scratch(repo, order.scratch));  // An earlier try may have stopped half way.
  GRID_TRY(open_scratch(repo, order.scratch, commit));
  if (!GRID_TRY(has_any_hook(repo, hooks))) return {};
  GRID_TRY(order.set_up(commit));
  return reset_scratch(repo, order.scratch, commit);  // Set-up may have changed a lockfile.
}

Result<Paths> merge(const Repo& repo, const WorktreeState& worktree, const std::string& commit,
                    const std::string& message, FastForward fast_forward) {
  GRID_TRY(make_way(repo, worktree, commit));
  settle_line_ends(repo, worktree.path, commit);
  GRID_TRY(expect_submodule_update(worktree));
  const char* mode = fast_forward == FastForward::allowed ? "--ff" : "--no-ff";
  const Call call =
      merge_call(worktree.path, worktree.claim->branch, {mode, "-m", message, commit});
  const Finished finished = GRID_TRY(try_change(repo, call));
  if (finished.ok()) return Paths();

  const Status status = GRID_TRY(status_of(repo, worktree.path));
  if (Paths conflicts = status.conflicts(); !conflicts.empty()) return conflicts;

  // Left under way, it would later be concluded by a plain commit, past the merge's own hook.
  const bool under_way = !merge_head(worktree).empty();
  const bool merged = GRID_TRY(holds(repo, status.head, commit));  // Only post-merge hung.
  GRID_TRY(clear_stale_locks(repo, worktree));
  if (under_way) GRID_TRY(change(repo, {worktree.path, {"merge", merged ? "--quit" : "--abort"}}));
  if (merged) return Paths();
  if (!under_way && finished.timed_out) {  // A hanging hook leaves the result in the index.
    GRID_TRY(change(repo, {worktree.path, {"reset", "--quiet", "--merge"}}));
  }
  return commit_failure(repo, call, finished, under_way);
}

}  // namespace grid::git
