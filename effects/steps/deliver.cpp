// One attempt to land the approved commit.

#include <fmt/core.h>
#include <set>

#include "effects/git/inspect.hpp"
#include "effects/steps/check/trial_runner.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"
#include "rules/proof/inquiry.hpp"
#include "rules/stages/delivering.hpp"

namespace grid {
namespace {

std::vector<CardId> cards_that_changed(const StepContext& step,
                                       const std::vector<std::string>& files) {
  git::Arguments log{"log", "--no-merges", "--format=%(trailers:key=Grid-Card,valueonly)",
                     step.intent().commit + "..refs/heads/" + step.target(), "--"};
  for (const std::string& file : files) log.push_back(":(literal)" + file);
  const std::string trailers = git::read(step.repo(), step.repo().root, log).value_or("");
  std::set<CardId> cards;
  for (const std::string_view line : lines_of(trailers)) {
    if (const auto card = parse_count(trim(line))) cards.insert(*card);
  }
  return {cards.begin(), cards.end()};
}

Result<bool> test_merge(StepContext& step, const git::Candidate& candidate,
                        TrialRunner::Mode mode) {
  if (!rules::is_merge_to_be_tested(step.card(), candidate.commit)) return true;
  const rules::Merge merge{candidate.commit, candidate.base, step.intent().commit,
                           GRID_TRY(step.command(step.settings().test_command)),
                           step.intent().accepts_red};
  TrialRunner runner(step, step.commands, step.stop, {merge.commit, merge.base}, mode);
  const auto fault =
      runner.settle([&](const rules::Trials& trials) { return rules::fault_in(merge, trials); });
  if (mode == TrialRunner::Mode::recall) return true;
  if (!GRID_TRY(fault)) return true;
  const std::string words =
      fmt::format("Once the work is merged with {}, {}", step.target(), (*fault)->reason);
  step.report(Obstacle::merged_tests_failed, step.blobs.quote(words, (*fault)->quote));
  return false;
}

Result<bool> is_fit_to_land(StepContext& step, const git::Candidate& candidate) {
  if (!GRID_TRY(test_merge(step, candidate, TrialRunner::Mode::run)) ||
      GRID_TRY(branch_has_moved(step)))
    return false;
  if (step.stop.stop_requested()) return failed("cancelled", "");
  return true;
}

Result<bool> land(StepContext& step, const git::Candidate& candidate) {
  const git::Landing landing =
      GRID_TRY(step.writing([&] { return git::land(step.repo(), step.target(), candidate); }));
  if (landing.how == git::Landing::How::landed) return true;
  const bool has_moved = landing.how == git::Landing::How::base_moved;
  step.report(has_moved ? Obstacle::base_moved : Obstacle::checkout_busy,
              step.blobs.quote(landing.why, landing.complaint));
  return false;
}

/// The remote goes first, so that a refusal leaves the local base where it was.
Result<bool> push_and_land(StepContext& step, const git::Remote& remote,
                           const git::Candidate& candidate) {
  const git::Repo& repo = step.repo();
  const std::string& target = step.target();
  const auto is_in = [&](const std::string& tip, const std::string& commit) -> Result<bool> {
    return !tip.empty() && GRID_TRY(git::holds(repo, tip, commit));
  };
  const git::Bases before = GRID_TRY(bases(step));
  if (GRID_TRY(is_in(before.remote, candidate.commit))) {
    GRID_TRY(test_merge(step, candidate, TrialRunner::Mode::recall));
  } else {
    if (!GRID_TRY(is_fit_to_land(step, candidate))) return false;
    const bool has_moved_here = GRID_TRY(git::branch_tip(repo, target)) != before.local;
    if (has_moved_here ||
        GRID_TRY(git::push(remote, candidate.commit, target)) == git::Pushed::behind) {
      step.report(Obstacle::base_moved, {fmt::format("{} moved before the push.", target)});
      return false;
    }
    warn_of_unpushed(step, remote, before, candidate.commit);
  }

  // It is delivered now, whatever becomes of the local branch.
  const Result<git::Landing> landing =
      step.writing([&] { return git::catch_up(repo, target, candidate.commit); });
  if (!landing || landing->how != git::Landing::How::landed) {
    step.warn(fmt::format("The work is pushed, but your {} is left behind until you pull:", target),
              landing ? landing->why + " " + landing->complaint : landing.error().message);
  }
  return true;
}

/// Empty for commits that must land as they are: steps, what a remote's branch has, and work that
/// brings other commits along to `onto`, if that is given.
Result<std::string> start_of_squashed(const StepContext& step, const std::string& onto) {
  const rules::Progress& progress = step.card().progress;
  if (progress.squashed != step.intent().commit) return "";
  if (!onto.empty() && !GRID_TRY(git::holds(step.repo(), onto, progress.verification->base)))
    return "";
  const bool is_published = !GRID_TRY(published_part(step, progress.squashed)).empty();
  return is_published ? "" : progress.verification->base;
}

Result<> merge(StepContext& step, const std::optional<git::Remote>& remote) {
  const git::Repo& repo = step.repo();
  git::MergeOrder order = merge_order(step, "merge", "Merge: " + step.card().title);
  if (remote) {
    GRID_TRY(git::fetch(*remote, order.target));
    order.onto = GRID_TRY(step.once("onto", [&]() -> Result<std::string> {
      return git::base_to_push_on(*remote, order.target, GRID_TRY(bases(step)), order.approved);
    }));
  }
  const Standing standing = GRID_TRY(examine_standing(step));
  if (standing.is_stopped) return {};
  order.replay_from = standing.stale_base.empty() ? GRID_TRY(start_of_squashed(step, order.onto))
                                                  : standing.stale_base;
  const git::Candidate candidate =
      GRID_TRY(step.writing([&] { return git::make_candidate(repo, order); }));
  if (candidate.commit.empty()) {
    step.facts.conflicts_with = cards_that_changed(step, candidate.conflicts);
    step.report(Obstacle::merge_conflict,
                {fmt::format("The work conflicts with {} in {}.", order.target,
                             join(candidate.conflicts, ", "))});
    return {};
  }
  if (remote) {
    if (!GRID_TRY(push_and_land(step, *remote, candidate))) return {};
  } else if (GRID_TRY(git::has_landed(repo, order.target, candidate))) {
    GRID_TRY(test_merge(step, candidate, TrialRunner::Mode::recall));
  } else if (!GRID_TRY(is_fit_to_land(step, candidate)) || !GRID_TRY(land(step, candidate))) {
    return {};
  }
  // Work that the base held already begins where the checks found it to.
  const bool was_there = GRID_TRY(git::holds(repo, candidate.base, order.approved));
  if (!was_there && candidate.commit == candidate.base)
    step.warn(
        fmt::format("{} had these changes already, so nothing was added to it.", order.target));
  step.facts.delivered = WorkDelivered{
      step.settings().delivery, order.target, order.approved,
      was_there ? step.card().progress.verification->base : candidate.base, candidate.commit};
  return {};
}

}  // namespace

Result<bool> branch_has_moved(StepContext& step) {
  const git::Worktree tree = GRID_TRY(open_worktree(step));
  if (!tree.is_users()) GRID_TRY(git::require_self_contained(step.repo(), tree.path));
  if (step.facts.tip == step.intent().commit) return false;
  step.report(Obstacle::branch_moved,
              {fmt::format("{} has moved since it was approved.", tree.branch)});
  return true;
}

git::MergeOrder merge_order(StepContext& step, const std::string& name, std::string subject) {
  const auto set_up = [&step, name](const std::string& commit) {
    // The tree is new each time, so the job of an earlier try has set up another.
    return step.commands.set_up({name + "-" + hex(random_bytes(4)), step.scratch(name), commit});
  };
  return {.owner = step.worktree().owner,
          .step = step.intent().step,
          .target = step.target(),
          .approved = step.intent().commit,
          .subject = std::move(subject),
          .scratch = step.scratch(name),
          .set_up = set_up};
}

Result<> deliver(StepContext& step) {
  std::optional<git::Remote> remote;
  switch (step.settings().delivery) {
    case Delivery::branch:
      if (GRID_TRY(branch_has_moved(step))) return {};
      step.facts.delivered =
          WorkDelivered{Delivery::branch, step.facts.worktree->branch, step.intent().commit,
                        step.card().progress.verification->base, step.intent().commit};
      return {};
    case Delivery::push:
    case Delivery::pr:
    case Delivery::draft_pr:
      return push_branch(step);
    case Delivery::merge_push:
      remote = GRID_TRY(remote_for_pushes(step, step.commands, push_tree(step)));
      break;
    case Delivery::merge:
      break;
  }
  Result<> merged = merge(step, remote);
  close_scratch(step, step.scratch("merge"));
  return merged;
}

}  // namespace grid
