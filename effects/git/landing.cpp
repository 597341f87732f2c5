#include "effects/git/landing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/line_ends.hpp"
#include "effects/git/parts/merge.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

Landing busy(std::string why) {
  return {Landing::How::checkout_busy, std::move(why)};
}

Landing files_in_the_way(const fs::path& checkout, Paths paths) {
  constexpr std::size_t most_named = 20;
  return busy(fmt::format("landing would overwrite uncommitted files in {}: {}", checkout.string(),
                          printable(list_some(std::move(paths), ", ", most_named))));
}

/// The branch, or the one that it is only another name for.
Result<Ref> find_target(const Repo& repo, const std::string& target) {
  Ref branch = GRID_TRY(find_branch(repo, target));
  const std::string heads = branch_ref("");
  if (branch.alias_of.starts_with(heads)) branch.name = branch.alias_of.substr(heads.size());
  return branch;
}

/// The outcome, if the target is no longer where the candidate was made.
Result<std::optional<Landing>> settled(const Repo& repo, const Ref& target,
                                       const Candidate& candidate) {
  if (GRID_TRY(holds(repo, target.commit, candidate.commit))) return Landing{};
  if (target.commit == candidate.base) return std::nullopt;
  return Landing{Landing::How::base_moved,
                 fmt::format("{} moved from {} to {}", target.name, short_commit(candidate.base),
                             short_commit(target.commit))};
}

/// A worktree that was deleted by hand has no files to disturb. A locked one may be unmounted.
bool is_abandoned(const BranchUse& use) {
  const Registration& checkout = use.checkout;
  return !checkout.path.empty() && !is_there(checkout.path) &&
         !is_there(checkout.git_folder / "locked");
}

std::optional<Landing> obstacle_among(const std::vector<BranchUse>& uses,
                                      const std::string& target) {
  for (const BranchUse& use : uses) {
    const auto& [git_folder, path] = use.checkout;
    const std::string place = (path.empty() ? git_folder : path).string();
    if (!use.operation.empty()) {
      return busy(fmt::format("a {} of {} is under way in {}", use.operation, target, place));
    }
    if (path.empty() || git_folder_of(path) != git_folder) {
      return busy(fmt::format("{} is checked out in {}, which cannot be reached", target, place));
    }
  }
  if (uses.size() < 2) return std::nullopt;
  return busy(fmt::format("{} is checked out in both {} and {}", target,
                          uses[0].checkout.path.string(), uses[1].checkout.path.string()));
}

/// Git guards every other uncommitted change, but would bring a deleted file back without a word.
Result<Paths> deletions_in_the_way(const Repo& repo, const fs::path& checkout,
                                   const Candidate& candidate) {
  Paths deleted = GRID_TRY(read_paths(repo, checkout, {"ls-files", "-z", "--deleted"}));
  if (deleted.empty()) return deleted;
  Paths changed = GRID_TRY(paths_between(repo, candidate.base, candidate.commit, "MT"));
  std::sort(deleted.begin(), deleted.end());
  std::erase_if(changed, [&](const std::string& path) {
    return !std::binary_search(deleted.begin(), deleted.end(), path);
  });
  return changed;
}

/// Nothing if the refusal is not about the state of the checkout.
std::optional<Landing> explain_refusal(const fs::path& checkout, const Finished& finished) {
  const auto says = [&](std::string_view words) {
    return finished.err.find(words) != std::string::npos;
  };
  if (finished.timed_out) return std::nullopt;
  if (says("would be overwritten") || says("would be removed") || says("would lose")) {
    Paths named;
    for (const std::string_view line : lines_of(finished.err)) {
      if (line.starts_with('\t')) named.emplace_back(line.substr(1));
    }
    if (!named.empty()) return files_in_the_way(checkout, named);
  } else if (!says(".lock") && !says("unmerged") && !says("not concluded") && !says("uptodate")) {
    return std::nullopt;
  }
  return Landing{Landing::How::checkout_busy,
                 fmt::format("git cannot update {} now:", checkout.string()),
                 one_line(complaint_of(finished))};
}

/// In a worktree of Grid's the submodules must follow, or the next save would move them back.
Result<Finished> run_with_submodules(const Repo& repo, const Call& call) {
  const Result<WorktreeState> own = enter(repo, call.folder);
  if (own) GRID_TRY(expect_submodule_update(*own));
  Result<Finished> finished = try_change(repo, call);
  if (own) std::ignore = update_submodules(repo, *own);  // Opening it reports a failure.
  return finished;
}

/// Moves the branch, and its checkout unless that is empty.
Result<Landing> advance(const Repo& repo, const std::string& target, const fs::path& checkout,
                        const Candidate& candidate) {
  Call call{
      repo.root,
      {"update-ref", "-m", "grid: land", branch_ref(target), candidate.commit, candidate.base}};
  if (!checkout.empty()) {
    const Paths deleted = GRID_TRY(deletions_in_the_way(repo, checkout, candidate));
    if (!deleted.empty()) return files_in_the_way(checkout, deleted);
    settle_line_ends(repo, checkout, candidate.commit);
    call = merge_call(checkout, target, {"--ff-only", "--no-overwrite-ignore", candidate.commit});
  }
  const Finished finished = GRID_TRY(run_with_submodules(repo, call));

  // The branch has the last word, not the status: a post-merge hook may fail or hang.
  const Ref after = GRID_TRY(find_target(repo, target));
  if (auto outcome = GRID_TRY(settled(repo, after, candidate))) return *outcome;
  if (finished.ok()) {
    return busy(fmt::format("{} left {} while Grid was landing on it; see `git reflog` there",
                            checkout.string(), target));
  }
  if (auto refusal = explain_refusal(call.folder, finished)) return *refusal;
  return git_failure(repo, call.arguments, finished);
}

}  // namespace

Result<bool> has_landed(const Repo& repo, const std::string& target, const Candidate& candidate) {
  if (candidate.commit.empty()) return false;
  await_guarded(repo.lock);
  return holds(repo, GRID_TRY(branch_tip(repo, target)), candidate.commit);
}

Result<Landing> land(const Repo& repo, const std::string& target, const Candidate& candidate) {
  if (candidate.commit.empty()) {
    return bad_input("no_candidate", "a merge that has conflicts cannot land");
  }
  await_guarded(repo.lock);
  const Ref branch = GRID_TRY(find_target(repo, target));
  if (auto outcome = GRID_TRY(settled(repo, branch, candidate))) return *outcome;
  if (!GRID_TRY(holds(repo, candidate.commit, candidate.base))) {
    return bad_input("no_candidate", fmt::format("landing {} would drop commits from {}",
                                                 short_commit(candidate.commit), target));
  }

  std::vector<BranchUse> uses = GRID_TRY(uses_of(repo, branch.name));
  std::erase_if(uses, is_abandoned);
  if (auto obstacle = obstacle_among(uses, branch.name)) return *obstacle;
  return advance(repo, branch.name, uses.empty() ? fs::path() : uses[0].checkout.path, candidate);
}

Result<Landing> catch_up(const Repo& repo, const std::string& target, const std::string& commit) {
  await_guarded(repo.lock);
  const std::string tip = GRID_TRY(branch_tip(repo, target));
  if (GRID_TRY(holds(repo, commit, tip)) || GRID_TRY(holds(repo, tip, commit))) {
    return land(repo, target, {tip, commit});
  }
  return Landing{Landing::How::base_moved, fmt::format("{} has new commits of its own", target)};
}

}  // namespace grid::git
