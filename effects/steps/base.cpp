#include "effects/steps/base.hpp"

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/schema/events.codec.hpp"
#include "events/support/text.hpp"
#include "rules/queries/blockers_work.hpp"

namespace grid {
namespace {

using Blockers = std::vector<rules::BlockersWork>;

Failure land_first(const rules::BlockersWork& work, const std::string& why) {
  return failed("blocker_unlanded", why,
                fmt::format("run `gridctl land {}`, and this card goes on by itself; or merge {} "
                            "yourself, and retry",
                            work.lands_with, work.branch));
}

Result<BaseMerged> stack(StepContext& step, const std::string& base, const Blockers& blockers) {
  BaseMerged stacked{base};
  for (const rules::BlockersWork& work : blockers) {
    if (step.settings().workspace_mode == WorkspaceMode::base) {
      return land_first(
          work, fmt::format("{} lacks the work of card {}", step.target(), work.lands_with));
    }
    git::MergeOrder order =
        merge_order(step, "merge", fmt::format("Merge branch '{}'", work.branch));
    order.approved = work.commit;
    order.onto = stacked.commit;
    const auto made = step.writing([&] { return git::make_candidate(step.repo(), order); });
    close_scratch(step, order.scratch);
    const git::Candidate merged = GRID_TRY(made);
    if (merged.commit.empty()) {
      return land_first(work, fmt::format("the work of card {} conflicts with newer work in {}",
                                          work.lands_with, list_some(merged.conflicts)));
    }
    if (!GRID_TRY(git::holds(step.repo(), stacked.commit, merged.commit)))
      stacked.commit = merged.commit;
    stacked.stacked_on.push_back(work.lands_with);
  }
  return stacked;
}

Result<BaseMerged> base_to_merge(StepContext& step) {
  const git::Repo& repo = step.repo();
  const git::Bases known = GRID_TRY(fresh_bases(step));
  // A pull request is merged there, whatever the user's own base has.
  const bool is_for_the_remote = rules::is_in_a_round(step.card()) && !known.remote.empty();
  const std::string base =
      is_for_the_remote ? known.remote : GRID_TRY(git::newest_base(repo, known, step.facts.tip));
  BaseMerged wanted = GRID_TRY(with_blockers_work(step, base));
  const std::string footing = GRID_TRY(footing_of(step, step.facts.tip));
  const bool is_sound = footing.empty() || step.card().works_on_base() ||
                        GRID_TRY(git::holds(repo, wanted.commit, footing)) ||
                        GRID_TRY(git::either_holds(repo, known, footing));
  if (!is_sound) wanted.replaces = footing;
  return wanted;
}

/// What the approved commit builds on and the base does not hold. Empty if all is well.
Result<std::string> stale_base_of(const StepContext& step, const git::Bases& known) {
  const std::string& approved = step.intent().commit;
  for (const std::string& base :
       {step.card().progress.verification->base, GRID_TRY(footing_of(step, approved))}) {
    if (base.empty() || GRID_TRY(git::either_holds(step.repo(), known, base))) continue;
    if (GRID_TRY(git::holds(step.repo(), approved, base))) return base;  // Or it has been rebased.
  }
  return "";
}

/// Landing would bring back what someone has taken off the base.
void report_dropped(StepContext& step, const std::string& stale) {
  step.report(
      Obstacle::base_rewritten,
      {fmt::format("The work builds on {1}, whose changes {0} no longer holds, and landing it "
                   "would bring them back. `gridctl branch sync {2}` moves the card's own work "
                   "onto {0}, without them.",
                   step.target(), short_commit(stale), step.card().id)});
}

/// A branch that leaves as it is may be stacked on theirs, but nothing lands them unasked.
Result<bool> is_stacked(StepContext& step, const git::Bases& known, bool merges) {
  bool is_so = false;
  for (const rules::BlockersWork& work : GRID_TRY(unlanded_blockers(step, known))) {
    if (!GRID_TRY(git::holds(step.repo(), step.intent().commit, work.commit))) continue;
    const std::string words = fmt::format("builds on the work of card {}, which is not on {} yet",
                                          work.lands_with, step.target());
    if (merges) return land_first(work, "it " + words);
    step.warn(fmt::format("The branch {}, and so includes it.", words));
    is_so = true;
  }
  return is_so;
}

std::string remotes_tip(const StepContext& step, const std::string& branch) {
  const auto remote = git::find_remote(step.repo(), step.settings().remote, branch);
  return remote ? git::last_fetched(*remote, branch) : "";
}

}  // namespace

Result<git::Bases> bases(const StepContext& step) {
  git::Bases known{GRID_TRY(git::branch_tip(step.repo(), step.target()))};
  // A merge here would bring the remote's commits onto the user's base unasked.
  if (step.settings().delivery != Delivery::merge) known.remote = remotes_tip(step, step.target());
  return known;
}

Result<git::Bases> fresh_bases(StepContext& step) {
  if (!uses_a_remote(step.settings().delivery)) return bases(step);
  const auto fetched =
      remote_of(step.workspace(), step.repo(), step.card())
          .and_then([&](const git::Remote& remote) { return git::fetch(remote, step.target()); });
  if (!fetched && fetched.error().code == "no_environment") return Failure(fetched.error());
  if (!fetched) {
    step.warn(fmt::format("{} could not be fetched, so it is taken as last seen:", step.target()),
              fetched.error().message);
  }
  return bases(step);
}

Result<Blockers> unlanded_blockers(const StepContext& step, const git::Bases& known) {
  Blockers unlanded;
  for (rules::BlockersWork& work : rules::work_of_blockers(step.world(), step.card())) {
    if (work.branch.empty() || !git::branch_tip(step.repo(), work.branch)) continue;
    if (!GRID_TRY(git::either_has_changes_of(step.repo(), known, work.commit)))
      unlanded.push_back(std::move(work));
  }
  return unlanded;
}

Result<BaseMerged> with_blockers_work(StepContext& step, const std::string& base) {
  return stack(step, base, GRID_TRY(unlanded_blockers(step, {base})));
}

Result<std::string> footing_of(const StepContext& step, const std::string& commit) {
  const auto& tree = step.card().tree;
  if (!tree) return "";
  std::vector<std::string> given(tree->bases.rbegin(), tree->bases.rend());
  given.push_back(tree->place.base);
  for (const std::string& base : given) {
    if (GRID_TRY(git::holds(step.repo(), commit, base))) return base;
  }
  return "";
}

Result<std::string> start_of_work(const StepContext& step, const std::string& commit) {
  git::Bases known = GRID_TRY(bases(step));
  if (step.facts.worktree->mode == WorkspaceMode::base) known.local = step.facts.worktree->base;
  const Result<std::string> fork = git::fork_point(step.repo(), known, commit);
  const std::string footing = GRID_TRY(footing_of(step, commit));
  if (footing.empty()) return fork;
  // Even the first commit of all may have been reworded.
  if (!fork && fork.error().code == "unrelated_histories") return footing;
  return GRID_TRY(git::holds(step.repo(), footing, GRID_TRY(fork))) ? footing : *fork;
}

Result<> merge_the_base(StepContext& step, const git::Worktree& tree) {
  const git::Repo& repo = step.repo();
  const auto choose = [&] { return base_to_merge(step).map(encode<BaseMerged>); };
  BaseMerged merged = decode<BaseMerged>(GRID_TRY(step.once("base", choose)));
  // Merging a second time would first commit the conflicts that the agent is meant to find.
  const std::string conflicts = GRID_TRY(step.once("conflicts", [&] {
    return step.writing([&]() -> Result<std::string> {
      const std::string incoming =
          merged.replaces.empty() ? merged.commit
                                  : GRID_TRY(git::bridge(repo, merged.replaces, merged.commit));
      return git::join_with_nul(GRID_TRY(git::merge_into(repo, tree, incoming)).conflicts);
    });
  }));
  for (const std::string& path : git::split_at_nul(conflicts))
    merged.conflicts.push_back(valid_utf8(path));
  step.facts.tip = GRID_TRY(git::branch_tip(repo, tree.branch));
  if (tree.mode != WorkspaceMode::base || !merged.conflicts.empty())
    step.facts.base_merged = std::move(merged);
  return {};
}

Result<Standing> examine_standing(StepContext& step) {
  const git::Bases known = GRID_TRY(bases(step));
  const std::string stale = GRID_TRY(stale_base_of(step, known));
  if (stale.empty()) return Standing{};
  if (GRID_TRY(branch_has_moved(step))) return Standing{.is_stopped = true};

  std::vector<std::string> of_blockers;
  for (const rules::BlockersWork& work : rules::work_of_blockers(step.world(), step.card()))
    of_blockers.push_back(work.commit);
  if (!GRID_TRY(git::either_has_changes_of(step.repo(), known, stale, of_blockers))) {
    report_dropped(step, stale);
    return Standing{.is_stopped = true};
  }
  const Delivery delivery = step.settings().delivery;
  const bool merges = delivery == Delivery::merge || delivery == Delivery::merge_push;
  if (GRID_TRY(is_stacked(step, known, merges))) return Standing{};
  if (merges && GRID_TRY(git::plain_commits(step.repo(), stale, step.intent().commit)))
    return Standing{.stale_base = stale};
  step.report(Obstacle::base_rebased, {fmt::format("{} has other commits for {} now.",
                                                   step.target(), short_commit(stale))});
  return Standing{.is_stopped = true};
}

Result<> follow_renamed_base(StepContext& step, Error error) {
  const std::string& target = step.target();
  if (!step.card().delivers_itself() || git::branch_tip(step.repo(), target)) return Failure(error);
  const std::string name = git::new_name_of(step.repo(), target);
  // A push would make a branch of that name beside the remote's own base.
  const bool is_only_here =
      uses_a_remote(step.settings().delivery) && remotes_tip(step, name).empty();
  if (!name.empty() && !is_only_here && step.card().is_active()) {
    step.facts.renamed_base = name;
    step.report(Obstacle::base_renamed, {fmt::format("{} is called {} now.", target, name)});
    return {};
  }
  error.hint = fmt::format("give it another base with `gridctl card edit {} --base {}`, then retry",
                           step.card().id, name.empty() ? "BRANCH" : shell_quoted(name));
  return Failure(std::move(error));
}

}  // namespace grid
