#include "effects/git/undoing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/line_ends.hpp"
#include "effects/git/parts/merge.hpp"
#include "effects/git/parts/messages.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/worktree.hpp"
#include "events/support/text.hpp"

namespace grid::git {

Result<std::string> as_one_commit(const Repo& repo, const std::string& base,
                                  const std::string& landed) {
  return commit_tree(repo, landed + "^{tree}", {base}, "The delivered work",
                     "2000-01-01T00:00:00Z");
}

Result<Authorship> sort_by_owner(const Repo& repo, const std::vector<Owner>& owners,
                                 const std::string& base, const std::string& tip) {
  const Arguments log = {"log",
                         "-z",
                         "--no-show-signature",
                         "--no-merges",
                         "--topo-order",
                         "--format=%H%n%B",
                         base + ".." + tip,
                         "--"};
  Authorship found;
  for (const std::string& commit : GRID_TRY(read_paths(repo, repo.root, log))) {
    const auto lines = lines_of(commit);
    const auto is_named = [&](const Owner& owner) {
      return contains(lines, fmt::format("Grid-Card: {}", owner.card)) &&
             contains(lines, "Grid-Workspace: " + owner.workspace_id);
    };
    (std::any_of(owners.begin(), owners.end(), is_named) ? found.own : found.others)
        .emplace_back(lines.front());
  }
  return found;
}

Result<std::vector<std::string>> revert_in(const Repo& repo, const fs::path& folder,
                                           const Commits& commits) {
  const Result<WorktreeState> own = enter(repo, folder);
  if (own) GRID_TRY(expect_submodule_update(*own));
  Paths conflicts;
  for (const std::string& commit : commits) {
    settle_line_ends(repo, folder, commit + "^");
    const Call call{folder, {"revert", "--no-commit", "--no-edit", commit}};
    const Finished finished = GRID_TRY(try_change(repo, call));
    const Paths unmerged = GRID_TRY(status_of(repo, folder)).conflicts();
    if (!finished.ok() && unmerged.empty()) return git_failure(repo, call.arguments, finished);
    GRID_TRY(change(
        repo,
        {folder, {"update-index", "--add", "--remove", "-z", "--stdin"}, join_with_nul(unmerged)}));
    GRID_TRY(change(repo, {folder, {"revert", "--quit"}}));
    conflicts.insert(conflicts.end(), unmerged.begin(), unmerged.end());
  }
  return conflicts;
}

Result<Candidate> make_reversal(const Repo& repo, const MergeOrder& order, const Commits& commits) {
  Candidate candidate{GRID_TRY(branch_tip(repo, order.target))};
  GRID_TRY(renew_scratch(repo, order, candidate.base,
                         {"pre-commit", "prepare-commit-msg", "commit-msg"}));
  candidate.conflicts = GRID_TRY(revert_in(repo, order.scratch, commits));
  if (!candidate.conflicts.empty()) return candidate;

  if (!GRID_TRY(ask(repo, order.scratch, {"diff-index", "--cached", "--quiet", "HEAD", "--"}))) {
    const Call call{
        order.scratch,
        {"commit", "--quiet", "--cleanup=whitespace", "--file=-"},
        GRID_TRY(accepted_message(repo, order.scratch, order.owner, {{order.subject}, "revert"})),
        {},
        /*has_final_message=*/true};
    const Finished finished = GRID_TRY(try_change(repo, call));
    if (!finished.ok()) return commit_failure(repo, call, finished, true);
  }
  candidate.commit = GRID_TRY(resolve(repo, order.scratch, "HEAD"));
  GRID_TRY(pin(repo, order.owner, candidate.commit));
  return candidate;
}

}  // namespace grid::git
