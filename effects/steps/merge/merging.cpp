#include "effects/steps/merge/merging.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/git/inspect.hpp"
#include "effects/steps/base.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"
#include "rules/proof/inquiry.hpp"
#include "rules/stages/delivering.hpp"

namespace grid {
namespace {

bool is_pushed(const StepContext& step) {
  return step.settings().delivery == Delivery::merge_push;
}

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

Result<bool> land(StepContext& step, const git::Candidate& candidate) {
  const git::Landing landing =
      GRID_TRY(step.writing([&] { return git::land(step.repo(), step.target(), candidate); }));
  if (landing.how == git::Landing::How::landed) return true;
  const bool has_moved = landing.how == git::Landing::How::base_moved;
  step.report(has_moved ? Obstacle::base_moved : Obstacle::checkout_busy,
              step.blobs.quote(landing.why, landing.complaint));
  return false;
}

Result<std::string> local_base_at_first(const StepContext& step) {
  return step.once("local", [&] { return git::branch_tip(step.repo(), step.target()); });
}

Result<bool> push_merge(StepContext& step, const git::Candidate& candidate) {
  if (GRID_TRY(is_on_target(step, candidate.commit))) return true;
  const git::Remote remote = GRID_TRY(remote_for_pushes(step, step.commands, push_tree(step)));
  const git::Bases before = GRID_TRY(bases(step));
  // Pushing would leave behind what the user has committed since the merge was made.
  const bool has_moved_here = before.local != GRID_TRY(local_base_at_first(step)) &&
                              !GRID_TRY(git::holds(step.repo(), candidate.commit, before.local));
  if (has_moved_here ||
      GRID_TRY(git::push(remote, candidate.commit, step.target())) == git::Pushed::behind) {
    step.report(Obstacle::base_moved, {fmt::format("{} moved before the push.", step.target())});
    return false;
  }
  warn_of_unpushed(step, remote, before, candidate.commit);
  return true;
}

/// The remote goes first, so that a refusal leaves the local base where it was.
Result<bool> push_and_land(StepContext& step, const git::Candidate& candidate) {
  if (!GRID_TRY(push_merge(step, candidate))) return false;
  // It is delivered now, whatever becomes of the local branch.
  const Result<git::Landing> landing =
      step.writing([&] { return git::catch_up(step.repo(), step.target(), candidate.commit); });
  if (!landing || landing->how != git::Landing::How::landed) {
    step.warn(fmt::format("The work is pushed, but your {} is left behind until you pull:",
                          step.target()),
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

Result<std::string> base_to_push_on(StepContext& step) {
  const git::Remote remote = GRID_TRY(remote_of(step.workspace(), step.repo(), step.card()));
  GRID_TRY(git::fetch(remote, step.target()));
  return step.once("onto", [&]() -> Result<std::string> {
    return git::base_to_push_on(remote, step.target(), GRID_TRY(bases(step)), step.intent().commit);
  });
}

}  // namespace

Result<std::optional<git::Candidate>> make_merge(StepContext& step, const std::string& onto) {
  git::MergeOrder order = merge_order(step, "merge", "Merge: " + step.card().title);
  if (is_pushed(step)) GRID_TRY(local_base_at_first(step));
  order.onto = onto.empty() && is_pushed(step) ? GRID_TRY(base_to_push_on(step)) : onto;
  const Standing standing = GRID_TRY(examine_standing(step));
  if (standing.is_stopped) return std::nullopt;
  order.replay_from = standing.stale_base.empty() ? GRID_TRY(start_of_squashed(step, order.onto))
                                                  : standing.stale_base;
  const auto made = step.writing([&] { return git::make_candidate(step.repo(), order); });
  if (is_there(order.scratch)) close_scratch(step, order.scratch);
  return GRID_TRY(made);
}

Result<bool> is_on_target(const StepContext& step, const std::string& commit) {
  const git::Bases known = GRID_TRY(bases(step));
  const std::string& tip = is_pushed(step) ? known.remote : known.local;
  return !tip.empty() && GRID_TRY(git::holds(step.repo(), tip, commit));
}

void report_conflict(StepContext& step, const git::Candidate& candidate) {
  for (const std::string& path : candidate.conflicts)
    step.facts.conflicts.push_back(valid_utf8(path));
  step.facts.conflicts_with = cards_that_changed(step, candidate.conflicts);
  step.report(Obstacle::merge_conflict,
              {fmt::format("The work conflicts with {} in {}.", step.target(),
                           join(step.facts.conflicts, ", "))});
}

Result<bool> test_merge(StepContext& step, const git::Candidate& candidate,
                        TrialRunner::Mode mode) {
  if (!rules::is_merge_to_be_tested(step.card(), candidate.commit)) return true;
  // A repetition is given the results of the first attempt, and so must ask for the same.
  const std::string base = GRID_TRY(step.once("tested-against", [&] { return candidate.base; }));
  const rules::Merge merge{candidate.commit, base, step.intent().commit,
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

Result<bool> land_merge(StepContext& step, const git::Candidate& candidate) {
  return is_pushed(step) ? push_and_land(step, candidate) : land(step, candidate);
}

Result<> report_landing(StepContext& step, const git::Candidate& candidate,
                        const std::string& tested) {
  const std::string& approved = step.intent().commit;
  // Work that the base held already begins where the checks found it to.
  const bool was_there = GRID_TRY(git::holds(step.repo(), candidate.base, approved));
  if (!was_there && candidate.commit == candidate.base)
    step.warn(
        fmt::format("{} had these changes already, so nothing was added to it.", step.target()));
  step.facts.delivered =
      WorkDelivered{.delivery = step.settings().delivery,
                    .target = step.target(),
                    .approved = approved,
                    .base = was_there ? step.card().progress.verification->base : candidate.base,
                    .landed = candidate.commit,
                    .tested = tested == candidate.commit ? "" : tested};
  return {};
}

}  // namespace grid
