#include "effects/steps/step.hpp"

#include "effects/context/confinement.hpp"
#include "effects/context/whereabouts.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/steps/base.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/worktree.hpp"

namespace grid {
namespace {

std::pair<Obstacle, std::string> obstacle_of(const Error& error) {
  if (error.code == "cancelled") return {Obstacle::cancelled, "Stopped."};
  if (error.code == "setup_failed")
    return {Obstacle::setup_failed, "Setting up the worktree failed:"};
  if (error.code == "hook_refused") return {Obstacle::hook_refused, ""};
  if (error.code == "message_refused") return {Obstacle::message_refused, "A git hook refused:"};
  if (error.code == "blocker_unlanded")
    return {Obstacle::blocker_unlanded, "Other work has to land first:"};
  if (error.code == "cannot_run") {
    return {
        Obstacle::cannot_run,
        "The tests cannot run here, even without this card's work, so no agent is started. "
        "Install what they lack, or run `gridctl init` from a shell in which they work, or with "
        "another --test or --setup; then retry. Approve only if this card is to mend that."};
  }
  if (error.code == "checkout_busy")
    return {Obstacle::checkout_busy, "Your checkout is in the way:"};
  if (error.code == "no_sandbox" || error.code == "no_environment" || error.code == "no_runner" ||
      error.code == "not_started")
    return {Obstacle::cannot_start, "A command could not be started:"};
  if (error.code == "remote_refused" || error.code == "forge_unreachable" ||
      error.code == "login_refused")
    return {Obstacle::remote_refused, "Grid cannot go on with the remote:"};
  return {Obstacle::fault, "Grid could not go on, and has kept the work:"};
}

Result<> perform_kind(StepContext& step) {
  switch (step.intent().kind) {
    case StepKind::ready:
      return make_ready(step);
    case StepKind::check:
      return check(step);
    case StepKind::deliver:
      return deliver(step);
    case StepKind::clean_up:
      return clean_up(step);
    case StepKind::follow:
      return follow(step);
    case StepKind::deploy:
      return deploy(step);
    case StepKind::start_server:
      return start_server(step);
    case StepKind::stop_server:
      return stop_server(step);
    case StepKind::throwaway:
      return make_throwaway(step);
    case StepKind::squash:
      return squash(step);
    case StepKind::compare:
      return compare_attempts(step);
  }
  return {};
}

}  // namespace

Result<> begin_step(StepContext& step) {
  step.facts.step = step.intent().step;
  await_guarded(step.repo().lock);
  step.clear_earlier_folders();
  if (step.intent().kind == StepKind::stop_server) return {};
  return require_repository(step.workspace(), step.world(), step.card().project);
}

Result<> work_on_step(StepContext& step, const std::function<Result<>()>& work) {
  try {
    Result<> done = work();
    if (!done && done.error().code == "unknown_branch")
      done = follow_renamed_base(step, done.error());
    if (is_there(push_tree(step))) close_scratch(step, push_tree(step));
    return done;
  } catch (const std::exception& bug) {
    return failed("internal", bug.what());
  }
}

Proposal perform_step(EffectContext context, std::stop_token stop) {
  StepContext step(std::move(context), std::move(stop));
  return conclude_step(step, work_on_step(step, [&]() -> Result<> {
                         GRID_TRY(begin_step(step));
                         return perform_kind(step);
                       }));
}

Proposal conclude_step(StepContext& step, const Result<>& done) {
  if (!done) {
    auto [obstacle, words] = obstacle_of(done.error());
    const Error error = sandbox::with_way_out(done.error(), step.settings().account);
    step.report(obstacle, step.blobs.quote(std::move(words), describe(error)));
  }
  if (!step.commands.warning().empty()) step.warn(step.commands.warning());
  step.facts.refusals =
      refusals_of(step, step.commands.complaints() + (done ? "" : done.error().message));
  const bool went_badly =
      step.facts.obstacle || (step.facts.evidence && !step.facts.evidence->findings.empty());
  const bool was_refused_room = !done && done.error().code == "disk_full";
  const bool may_be_redone = !step.facts.delivered && step.intent().kind != StepKind::deploy;
  if (went_badly && may_be_redone &&
      (step.has_met_a_full_disk([&] { return step.stop.stop_requested(); }) || was_refused_room)) {
    step.report(Obstacle::disk_full, {"The disk was full."});
  }
  Proposal proposal{step.facts, std::move(step.blobs)};
  if (step.facts.delivered) proposal.edit = delivery_section(*step.facts.delivered);
  return proposal;
}

void StepContext::report(Obstacle obstacle, Note detail) {
  facts.obstacle = obstacle;
  facts.detail = std::move(detail);
}

void StepContext::warn(const std::string& words, std::string_view quotation) {
  Note& detail = facts.detail;
  if (detail.text.find(words) != std::string::npos) return;
  const std::string gap = detail.text.empty() ? "" : " ";
  if (quotation.empty()) {  // In front, since the last words may introduce a quotation.
    detail.text = words + gap + detail.text;
  } else {
    detail = blobs.quote(detail.text + gap + words, quotation);
  }
}

}  // namespace grid
