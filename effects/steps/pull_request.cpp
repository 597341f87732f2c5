// Work that leaves on its own branch: the push, the pull request, and the wait for its end.

#include <fmt/core.h>
#include <condition_variable>
#include <mutex>
#include <thread>
#include "effects/git/inspect.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr int most_fetches = 5;

/// Waits, then looks. Another thread asks the forge, so that a stop need not wait for the network.
Result<PullRequest> look_after(Duration pause, const forge::Forge& forge, std::uint64_t number,
                               const std::stop_token& stop) {
  struct Meeting {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::optional<Result<PullRequest>> answer;
  };
  const auto meeting = std::make_shared<Meeting>();
  const auto is_answered = [&] { return meeting->answer.has_value(); };
  std::unique_lock lock(meeting->mutex);
  meeting->changed.wait_for(lock, stop, pause, is_answered);
  if (stop.stop_requested()) return failed("cancelled", "");

  std::thread([meeting, forge, number] {
    Result<PullRequest> answer;
    try {
      answer = forge::look_at(forge, number);
    } catch (const std::exception& bug) {
      answer = failed("internal", bug.what());
    }
    const std::lock_guard answering(meeting->mutex);
    meeting->answer = std::move(answer);
    meeting->changed.notify_all();
  }).detach();
  if (!meeting->changed.wait(lock, stop, is_answered)) return failed("cancelled", "");
  return *meeting->answer;
}

/// Reports the pull request, and the delivery too if it is merged.
Result<> take_in(StepContext& step, const git::Remote& remote, const PullRequest& request) {
  if (request.state != PullRequestState::merged) {
    step.facts.pull_request = request;
    return {};
  }
  const git::Repo& repo = step.repo();
  const std::string& target = step.target();
  const std::string& approved = step.intent().commit;
  const std::string& landed = request.merge_commit;
  if (!git::holds(repo, GRID_TRY(git::fetch(remote, target)), landed).value_or(false)) {
    return failed(
        "remote_refused",
        fmt::format("{} is merged, but {}/{} does not hold it", request.url, remote.name, target),
        "retry once it does");
  }
  GRID_TRY(step.writing([&] { return git::pin(repo, step.worktree().owner, landed); }));

  std::vector<std::string> heads{approved};
  if (request.head != approved) {
    step.warn(fmt::format("What was merged is {}, not the approved commit {}.",
                          short_commit(request.head), short_commit(approved)));
    const std::string ref = forge::head_ref(GRID_TRY(forge::forge_of(remote)).kind, request.number);
    if (git::fetch_commit(remote, request.head, ref)) heads.push_back(request.head);
  }
  const bool was_fast_forwarded =
      landed == request.head && GRID_TRY(git::holds(repo, landed, approved));
  const std::string base = was_fast_forwarded ? step.card().progress.verification->base
                                              : GRID_TRY(git::base_before(repo, landed, heads));
  // The project's delivery may have been changed while the pull request was open.
  const bool is_draft = step.settings().delivery == Delivery::draft_pr;
  step.facts.pull_request = request;
  step.facts.delivered =
      WorkDelivered{is_draft ? Delivery::draft_pr : Delivery::pr, target, approved, base, landed};
  return {};
}

}  // namespace

void warn_of_unpushed(StepContext& step, const git::Remote& remote, const git::Bases& bases,
                      const std::string& commit) {
  const std::string warning = unpushed_warning(remote, step.card(), bases, commit);
  if (!warning.empty()) step.warn(warning);
}

Result<> push_branch(StepContext& step) {
  const git::Remote remote = GRID_TRY(remote_for_pushes(step, step.commands, push_tree(step)));
  // Once it may be out, a repetition has to say so, whatever has happened here since.
  if (!is_there(step.folder() / "leaving")) {
    if (step.stop.stop_requested()) return failed("cancelled", "");
    GRID_TRY(git::fetch(remote, step.target()));
    if (GRID_TRY(examine_standing(step)).is_stopped || GRID_TRY(branch_has_moved(step))) return {};
    if (step.stop.stop_requested()) return failed("cancelled", "");
    GRID_TRY(step.once("leaving", [] { return std::string(); }));
  }
  const forge::Offer offer = offer_of(step.workspace(), step.card(), step.intent().commit);
  warn_of_unpushed(step, remote, GRID_TRY(bases(step)), offer.commit);
  if (step.settings().delivery != Delivery::push) {
    return take_in(step, remote,
                   GRID_TRY(forge::publish(GRID_TRY(forge::forge_of(remote)), offer)));
  }
  GRID_TRY(forge::push_branch(remote, offer.branch, offer.commit));
  step.facts.delivered = WorkDelivered{Delivery::push, offer.branch, offer.commit,
                                       step.card().progress.verification->base, offer.commit};
  return {};
}

Result<> follow(StepContext& step) {
  const git::Remote remote = GRID_TRY(remote_of(step.workspace(), step.repo(), step.card()));
  const forge::Forge forge = GRID_TRY(forge::forge_of(remote));
  const PullRequest& known = *step.card().pull_request;
  int fetches = 0;
  for (Duration pause{};; pause = step.settings().forge_poll) {
    const Result<PullRequest> seen = look_after(pause, forge, known.number, step.stop);
    if (!seen && seen.error().code != "forge_unreachable") return Failure(seen.error());
    if (!seen || *seen == known) continue;
    // git does not say whether a fault will pass.
    Result<> taken = take_in(step, remote, *seen);
    if (taken || ++fetches == most_fetches) return taken;
  }
}

}  // namespace grid
