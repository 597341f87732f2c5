// Waiting for news of a pull request. Each poll asks only what all cards can share. A full look
// follows a change, and otherwise comes less often the longer that nothing happens.

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "effects/forge/concerns.hpp"
#include "effects/git/inspect.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/catching.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr int most_fetches = 5;
// In polls.
constexpr int longest_gap = 120;
constexpr int longest_gap_while_checked = 2;
constexpr int longest_backoff = 8;

/// Another thread does the work, so that a stop need not wait for the network. So `work` must own
/// all that it uses.
template <class Work>
std::invoke_result_t<Work> unless_stopped(const std::stop_token& stop, Work work) {
  struct Meeting {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::optional<std::invoke_result_t<Work>> answer;
  };
  const auto meeting = std::make_shared<Meeting>();
  std::thread([meeting, work = std::move(work)] {
    auto answer = catching(work);
    const std::lock_guard answering(meeting->mutex);
    meeting->answer = std::move(answer);
    meeting->changed.notify_all();
  }).detach();
  std::unique_lock lock(meeting->mutex);
  if (!meeting->changed.wait(lock, stop, [&] { return meeting->answer.has_value(); }))
    return failed("cancelled", "");
  return std::move(*meeting->answer);
}

Result<> rest_for(Duration pause, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, pause, [] { return false; });
  return stop.stop_requested() ? failed("cancelled", "") : Result<>{};
}

struct Pulse {
  std::string stamp;
  std::string base_tip;
};

class RequestWatch {
 public:
  RequestWatch(StepContext& step, git::Remote remote, forge::SharedForge forge)
      : step_(step),
        known_(*step.card().pull_request),
        remote_(std::move(remote)),
        forge_(std::move(forge)) {}

  Result<> await_news() {
    for (int backoff = 1;;) {
      const Result<bool> has_news = poll();
      if (has_news && *has_news) return {};
      if (!has_news && has_news.error().code != "forge_unreachable")
        return Failure(has_news.error());
      outage_ = has_news ? nullptr : wait_because(has_news.error().message);
      backoff = has_news ? 1 : std::min(2 * backoff, longest_backoff);
      GRID_TRY(rest_for(backoff * step_.settings().forge_poll, step_.stop));
    }
  }

 private:
  Waits::Noted wait_because(const std::string& why) const {
    return step_.note_wait({fmt::format("waiting for {}; {}", known_.url, why)});
  }

  /// The card shows as needing a person, and goes on watching.
  Waits::Noted wait_for_people(const std::string& why) const {
    const std::string words = fmt::format("{} needs a person: {}", known_.url, why);
    return step_.note_wait({words, words});
  }

  /// For a pull request that calls for no round.
  void note_standstill() {
    if (known_.checks == ChecksState::failed && !lags(known_)) {
      standstill_ = wait_for_people(list_some(known_.failed_checks) +
                                    " failed on the base too, or did not run to the end");
    } else if (!known_.changes_requested_by.empty()) {
      standstill_ = wait_for_people(list_some(known_.changes_requested_by) +
                                    " asked for changes, and has not approved since");
    }
  }

  Result<bool> poll() {
    const Pulse pulse = GRID_TRY(unless_stopped(
        step_.stop,
        [forge = forge_, number = known_.number, base = step_.target()]() -> Result<Pulse> {
          return Pulse{GRID_TRY(forge->stamp_of(number)), GRID_TRY(forge->tip_of(base))};
        }));
    const bool has_changed = !pulse.stamp.empty() && pulse.stamp != stamp_;
    if (has_changed) gap_ = 0;
    if (GRID_TRY(leave_the_stack())) gap_ = 0;
    const bool is_due = ++polls_since_look_ >= gap_ || conflicts(known_, pulse.base_tip);
    if (!is_due) return false;
    if (GRID_TRY(look(pulse.base_tip))) return true;

    if (!has_looked_) note_standstill();
    if (has_changed) stamp_ = pulse.stamp;
    polls_since_look_ = 0;
    const bool is_checked = known_.checks == ChecksState::pending;
    gap_ = std::clamp(2 * gap_, 1, is_checked ? longest_gap_while_checked : longest_gap);
    // Not at the first look: checks that are to come may not have been announced yet.
    if (std::exchange(has_looked_, true) && step_.intent().merges)
      GRID_TRY(try_merge(pulse.base_tip));
    return false;
  }

  bool is_stacked(const PullRequest& request) const { return request.target != step_.target(); }

  /// The forge takes a moment to show a push.
  bool lags(const PullRequest& request) const {
    const std::string& pushed = step_.intent().commit;
    return request.head != pushed && git::holds(step_.repo(), pushed, request.head).value_or(false);
  }

  Result<bool> try_merging(const PullRequest& request, const std::string& base_tip) const {
    await_guarded(remote_.repo.lock);  // Another card may be fetching it.
    if (git::last_fetched(remote_, step_.target()) != base_tip)
      GRID_TRY(git::fetch(remote_, step_.target()));
    git::fetch_commit(remote_, request.head, forge_->head_ref(request.number));
    return !lags(request) && GRID_TRY(git::would_conflict(step_.repo(), base_tip, request.head));
  }

  /// Git is asked, since the forges' own answers come late, or have other meanings too.
  bool conflicts(const PullRequest& request, const std::string& base_tip) {
    if (base_tip.empty() || is_stacked(request)) return false;
    const std::string pair = request.head + " " + base_tip;
    if (pair != tried_pair_) {
      const Result<bool> found = try_merging(request, base_tip);
      if (found) tried_pair_ = pair;
      has_conflicts_ = found.value_or(false);
    }
    return has_conflicts_;
  }

  /// Returns whether there is news.
  Result<bool> look(const std::string& base_tip) {
    const forge::Sight sight = GRID_TRY(unless_stopped(
        step_.stop, [forge = forge_, number = known_.number] { return forge->look_at(number); }));
    const rules::Progress& progress = step_.card().progress;
    const forge::Background background{progress.rounds.heard, base_tip, progress.verification->base,
                                       lags(sight.request)};
    forge::Examination found =
        GRID_TRY(unless_stopped(step_.stop, [forge = forge_, sight, background] {
          return examine(*forge, sight, background);
        }));
    PullRequest& request = found.request;
    if (is_stacked(request)) request.stacked_on = known_.stacked_on;
    request.has_conflicts = request.state == PullRequestState::open && conflicts(request, base_tip);
    if (request.has_conflicts)
      found.raised.push_back({{ConcernKind::conflict, "conflict " + tried_pair_, request.target}});
    if (request == known_ && found.raised.empty()) return false;

    // git does not say whether a fault will pass.
    if (const Result<> taken = take_in(step_, *forge_, request); !taken)
      return ++fetches_ == most_fetches ? Failure(taken.error()) : Result<bool>(false);
    for (forge::Raised& raised : found.raised) {
      raised.concern.text = step_.blobs.quote("", raised.text);
      step_.facts.concerns.push_back(std::move(raised.concern));
    }
    return true;
  }

  /// Returns whether it has been given its own base, now that the one below it is merged.
  Result<bool> leave_the_stack() {
    if (known_.stacked_on == 0 || !is_stacked(known_)) return false;
    const PullRequest below =
        GRID_TRY(unless_stopped(step_.stop, [forge = forge_, number = known_.stacked_on] {
          return forge->request(number);
        }));
    if (below.state == PullRequestState::open) return false;
    const PullRequest present = GRID_TRY(forge_->request(known_.number));
    if (present.state != PullRequestState::open || present.target != below.branch) return true;
    if (below.state == PullRequestState::closed) {
      return failed(
          "remote_refused",
          fmt::format("{} builds on {}, which was closed unmerged", known_.url, below.url),
          "reopen that one, or give this one another base there; then retry");
    }
    GRID_TRY(forge_->retarget(known_.number, step_.target()));
    return true;
  }

  /// Nothing lands a blocker's work unasked.
  Result<> merge_now(const std::string& base_tip) {
    const git::Bases base{base_tip.empty() ? git::last_fetched(remote_, step_.target()) : base_tip};
    if (!GRID_TRY(unlanded_blockers(step_, base)).empty())
      return failed("remote_refused", "it holds the work of a blocker that has not landed");
    if (step_.stop.stop_requested()) return failed("cancelled", "");
    return forge_->merge(known_);
  }

  /// Once it is taken, it is not asked for again: a merge queue that throws it out has its reasons.
  Result<> try_merge(const std::string& base_tip) {
    if (lags(known_) || is_there(step_.folder() / "merge")) return {};
    const auto asked =
        step_.once("merge", [&] { return merge_now(base_tip).map([] { return std::string(); }); });
    if (asked) gap_ = 0;
    if (!asked && asked.error().code != "remote_refused") return Failure(asked.error());
    standstill_ = asked ? wait_because("the forge has been asked to merge it")
                        : wait_for_people("it cannot be merged yet, as " + asked.error().message);
    return {};
  }

  StepContext& step_;
  const PullRequest& known_;
  const git::Remote remote_;
  const forge::SharedForge forge_;

  std::string stamp_;
  int gap_ = 0;  // Between full looks.
  int polls_since_look_ = 0;
  bool has_looked_ = false;
  int fetches_ = 0;
  std::string tried_pair_;  // The head and the base's tip that were last merged on trial.
  bool has_conflicts_ = false;
  Waits::Noted outage_;
  Waits::Noted standstill_;
};

}  // namespace

Result<> follow(StepContext& step) {
  git::Remote remote = GRID_TRY(remote_of(step.workspace(), step.repo(), step.card()));
  forge::SharedForge forge = GRID_TRY(forge::forge_of(remote, step.settings()));
  await_guarded(remote.repo.lock);  // An earlier daemon may have left a merge under way.
  return RequestWatch(step, std::move(remote), std::move(forge)).await_news();
}

}  // namespace grid
