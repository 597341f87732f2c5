// Work that leaves on its own branch: the push, the pull request, and each later round on that.

#include <fmt/core.h>

#include "effects/cards/remarks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/schema/work.codec.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Result<> answer_round(StepContext& step, const forge::Forge& forge, const forge::Sight& sight,
                      const forge::Offer& offer) {
  const rules::Rounds& rounds = step.card().progress.rounds;
  GRID_TRY(forge::keep_described(forge, sight, offer.body));
  const std::string text = step.workspace().read(step.card().text.file);
  const forge::Answers answers{offer.commit, offer.commit != rounds.offered,
                               markdown::replies_in(body_of(text))};
  step.facts.replies = GRID_TRY(forge::reply_to(forge, sight, rounds.open, answers));
  return {};
}

/// A card that has been started afresh must not get back the work that it dropped.
Result<bool> shares_its_work(const StepContext& step, const std::string& commit) {
  return rules::is_in_a_round(step.card()) || !GRID_TRY(published_part(step, commit)).empty();
}

/// For a pull request that is still open.
Result<> add_to_request(StepContext& step, const forge::Forge& forge, const git::Remote& source,
                        const forge::Offer& offer) {
  const PullRequest& known = *step.card().pull_request;
  if (GRID_TRY(forge::try_push(source, offer.branch, offer.commit)) == git::Pushed::behind) {
    if (!GRID_TRY(shares_its_work(step, offer.commit)))
      return forge::push_branch(source, offer.branch, offer.commit);
    step.report(Obstacle::head_moved, {fmt::format("{} has new commits.", known.url)});
    return {};
  }
  forge::Sight sight = GRID_TRY(forge.look_at(known.number));
  const Result<> answered = answer_round(step, forge, sight, offer);
  if (!answered && answered.error().code != "remote_refused") return answered;
  if (!answered)
    step.warn("The work is pushed, but the forge refused Grid's words:", answered.error().message);
  sight.request.stacked_on = known.stacked_on;
  return take_in(step, forge, sight.request);
}

/// The open pull request of the one blocker that the work builds on. Its number is 0 if there is
/// none.
Result<PullRequest> request_below(StepContext& step, const forge::Forge& forge) {
  const auto blockers = GRID_TRY(unlanded_blockers(step, GRID_TRY(bases(step))));
  // A pull request cannot be opened into a fork's branch.
  if (blockers.size() != 1 || !step.settings().push_remote.empty()) return PullRequest{};
  const rules::BlockersWork& below = blockers.front();
  if (!GRID_TRY(git::holds(step.repo(), step.intent().commit, below.commit))) return PullRequest{};
  for (const PullRequest& request : GRID_TRY(forge.requests_of(below.branch, step.target()))) {
    if (request.state == PullRequestState::open) return request;
  }
  return PullRequest{};
}

Result<> open_request(StepContext& step, const forge::Forge& forge, const forge::Remotes& remotes,
                      forge::Offer offer) {
  const auto choose = [&] { return request_below(step, forge).map(encode<PullRequest>); };
  const auto below = decode<PullRequest>(GRID_TRY(step.once("below", choose)));
  if (below.number != 0) offer.target = below.branch;
  PullRequest request = GRID_TRY(forge::publish(forge, remotes, std::move(offer)));
  request.stacked_on = below.number;
  return take_in(step, forge, request);
}

Result<> offer_work(StepContext& step, const forge::Remotes& remotes, const forge::Offer& offer) {
  const rules::Card& card = step.card();
  const forge::SharedForge forge = GRID_TRY(forge::forge_of(remotes.target, step.settings()));
  await_guarded(remotes.source.repo.lock);
  if (rules::has_open_pull_request(card)) {
    const PullRequest present = GRID_TRY(forge->request(card.pull_request->number));
    if (present.state == PullRequestState::open)
      return add_to_request(step, *forge, remotes.source, offer);
    // People have turned it down meanwhile, and want no second one.
    if (present.state == PullRequestState::closed && rules::is_in_a_round(card))
      return take_in(step, *forge, present);
  }
  return open_request(step, *forge, remotes, offer);
}

/// What brings the pull request's commits into the card's branch. Empty if that has them all.
Result<std::string> incoming_head(StepContext& step) {
  const git::Repo& repo = step.repo();
  const std::string head =
      GRID_TRY(git::fetch(GRID_TRY(branch_remote_of(step)), published_branch(step.card())));
  if (head.empty() || GRID_TRY(git::holds(repo, step.facts.tip, head))) return "";
  GRID_TRY(fresh_bases(step));  // They may have merged the base in.
  // After a rebase there, only what is new here is to be kept.
  const std::string& offered = step.card().progress.rounds.offered;
  const bool was_rewritten = !offered.empty() && !GRID_TRY(git::holds(repo, head, offered)) &&
                             GRID_TRY(git::holds(repo, step.facts.tip, offered));
  return was_rewritten ? git::bridge(repo, offered, head) : head;
}

}  // namespace

Result<> take_in(StepContext& step, const forge::Forge& forge, const PullRequest& request) {
  if (request.state != PullRequestState::merged) {
    step.facts.pull_request = request;
    return {};
  }
  const git::Repo& repo = step.repo();
  const git::Remote remote = GRID_TRY(remote_of(step.workspace(), repo, step.card()));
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
    const std::string ref = forge.head_ref(request.number);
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

Result<> merge_the_head(StepContext& step, const git::Worktree& tree) {
  const std::string incoming = GRID_TRY(step.once("head", [&] { return incoming_head(step); }));
  if (incoming.empty()) return {};
  const std::string conflicts = GRID_TRY(step.once("head-conflicts", [&] {
    return step.writing([&]() -> Result<std::string> {
      return git::join_with_nul(GRID_TRY(git::merge_into(step.repo(), tree, incoming)).conflicts);
    });
  }));
  for (const std::string& path : git::split_at_nul(conflicts))
    step.facts.head_conflicts.push_back(valid_utf8(path));
  step.facts.tip = GRID_TRY(git::branch_tip(step.repo(), tree.branch));
  return {};
}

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
  const git::Remote source = GRID_TRY(forge::remote_for_branches(remote, step.settings()));
  if (step.settings().delivery != Delivery::push) return offer_work(step, {remote, source}, offer);
  GRID_TRY(forge::push_branch(source, offer.branch, offer.commit));
  step.facts.delivered = WorkDelivered{Delivery::push, offer.branch, offer.commit,
                                       step.card().progress.verification->base, offer.commit};
  return {};
}

}  // namespace grid
