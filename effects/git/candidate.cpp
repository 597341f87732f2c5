// What is to land, made off to the side.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/landing.hpp"
#include "effects/git/parts/merge.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/rewriting.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

Result<Candidate> merged_candidate(const Repo& repo, const MergeOrder& order,
                                   const std::string& base, const std::string& approved) {
  GRID_TRY(
      renew_scratch(repo, order, base, {"pre-merge-commit", "prepare-commit-msg", "commit-msg"}));
  const WorktreeState worktree = GRID_TRY(enter(repo, order.scratch));
  // The second is in git's own form, which linters of messages pass over.
  const Wording wording{
      {order.subject, fmt::format("Merge {} into {}", short_commit(approved), order.target)}};
  const std::string message = GRID_TRY(accepted_message(repo, order.scratch, order.owner, wording));
  const Result<Paths> conflicts = merge(repo, worktree, approved, message, FastForward::never);
  if (conflicts && conflicts->empty()) {
    return Candidate{base, GRID_TRY(resolve(repo, worktree.path, "HEAD"))};
  }
  GRID_TRY(demolish(worktree));
  if (!conflicts) return Failure(conflicts.error());
  return Candidate{.base = base, .conflicts = *conflicts};
}

/// Nothing where only a merge could do.
Result<std::optional<Candidate>> replayed_candidate(const Repo& repo, const MergeOrder& order,
                                                    const std::string& base,
                                                    const std::string& approved) {
  const auto commits = GRID_TRY(plain_commits(repo, order.replay_from, approved));
  if (!commits) return std::nullopt;
  const bool is_on_the_base = GRID_TRY(holds(repo, base, order.replay_from));
  // The usual case. A checkout for each card of a batch would take long in a large repository.
  if (commits->size() == 1 && is_on_the_base) {
    if (const auto tip = GRID_TRY(replay_untouched(repo, base, approved)))
      return Candidate{base, *tip};
  }
  GRID_TRY(renew_scratch(repo, order, base, {}));
  const Result<Merged> made = replay(repo, order.scratch, base, *commits);
  GRID_TRY(demolish(GRID_TRY(enter(repo, order.scratch))));
  if (!made) return Failure(made.error());
  // A later commit may undo what an earlier one clashes in.
  if (made->tip.empty() && commits->size() > 1 && is_on_the_base) return std::nullopt;
  return Candidate{base, made->tip, made->conflicts};
}

/// Leaves a scratch worktree only if a merge was made.
Result<Candidate> work_out(const Repo& repo, const MergeOrder& order, const std::string& base,
                           const std::string& approved) {
  if (GRID_TRY(holds(repo, base, approved))) return Candidate{base, approved};
  if (!order.replay_from.empty() && order.replay_from != base) {
    if (auto replayed = GRID_TRY(replayed_candidate(repo, order, base, approved))) return *replayed;
  }
  if (GRID_TRY(merge_base(repo, base, approved)) == base) return Candidate{base, approved};
  return merged_candidate(repo, order, base, approved);
}

}  // namespace

Result<Candidate> make_candidate(const Repo& repo, const MergeOrder& order) {
  await_guarded(repo.lock);
  const std::string approved = GRID_TRY(full_id(repo, order.approved));
  const std::string record =
      fmt::format("{}candidates/{}-{}/", refs_of(order.owner), order.step, approved);
  const Refs refs = GRID_TRY(list_refs(repo, {"refs/heads", record}));

  Candidate candidate{commit_of(refs, record + "base"), commit_of(refs, record + "commit")};
  if (candidate.commit.empty()) {
    if (candidate.base.empty()) candidate.base = order.onto;
    if (candidate.base.empty()) candidate.base = GRID_TRY(find_branch(refs, order.target)).commit;
    candidate = GRID_TRY(work_out(repo, order, candidate.base, approved));
    Transaction transaction;
    transaction.set(record + "base", candidate.base).pin(order.owner, candidate.base);
    transaction.pin(order.owner, approved);
    if (!candidate.commit.empty()) {
      transaction.set(record + "commit", candidate.commit).pin(order.owner, candidate.commit);
    }
    GRID_TRY(transaction.apply(repo));
  }
  return candidate;
}

}  // namespace grid::git
