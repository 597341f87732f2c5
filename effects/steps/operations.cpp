#include "effects/steps/operations.hpp"

#include <fmt/core.h>

#include "effects/context/confinement.hpp"
#include "effects/context/whereabouts.hpp"
#include "effects/git/own_state.hpp"
#include "effects/git/retiring.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/runs/agent_run.hpp"
#include "effects/runs/takeover.hpp"
#include "effects/steps/check/unwanted.hpp"
#include "effects/steps/publishing.hpp"
#include "events/support/catching.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

EndOperation with_warning(std::string warning) {
  return {.ended = {.detail = {std::move(warning)}}};
}

Result<PullRequest> push_and_offer(const EffectContext& context, const forge::Forge& forge,
                                   const forge::Offer& offer) {
  const fs::path tree = context.scratch(context.token());
  std::vector<CommandRun> ran;
  Blobs blobs;
  Commands commands(context, {}, ran, blobs);
  const git::Remote remote = GRID_TRY(remote_for_pushes(context, commands, tree));
  const git::Remote source = GRID_TRY(forge::remote_for_branches(remote, context.settings()));
  Result<PullRequest> request = forge::publish(forge, {remote, source}, offer);
  if (is_there(tree))
    std::ignore = context.writing([&] { return git::close_scratch(context.repo(), tree); });
  remove_tree(context.folder());
  return request;
}

Result<EndOperation> offer_branch(const EffectContext& context, const std::string& tip) {
  const rules::Card& card = context.card();
  const git::Repo& repo = context.repo();
  if (card.tree && card.tree->place.mode == WorkspaceMode::worktree)
    GRID_TRY(git::require_self_contained(repo, card.tree->place.path));
  const git::Remote remote = GRID_TRY(remote_of(context.workspace(), repo, card));
  const forge::SharedForge forge = GRID_TRY(forge::forge_of(remote, card.settings()));
  if (card.tree && tip == card.tree->place.base) {
    return refused("no_work", fmt::format("card {} has committed nothing yet", card.id),
                   fmt::format("wait for it with `gridctl wait {}`", card.id));
  }
  GRID_TRY(git::fetch(remote, context.target()));
  const git::Bases bases = known_bases(context.workspace(), repo, card);
  const std::string fork =
      card.works_on_base() ? card.tree->place.base : GRID_TRY(git::fork_point(repo, bases, tip));
  GRID_TRY(require_fit_to_publish(context.workspace(), context.world(), card, fork, tip));
  EndOperation done = with_warning(unpushed_warning(remote, card, bases, tip));
  done.pull_request =
      GRID_TRY(push_and_offer(context, *forge, offer_of(context.workspace(), card, tip)));
  return done;
}

Result<EndOperation> remove_kept_branch(const EffectContext& context, const std::string& tip) {
  const std::string& branch = context.card().kept_branch;
  const Result<std::string> now = git::branch_tip(context.repo(), branch);
  const bool is_gone = !now && now.error().code == "unknown_branch";
  const auto remove = [&] {
    return git::remove_branch(context.repo(), context.worktree().owner, branch, tip);
  };
  if (is_gone || GRID_TRY(context.writing(remove))) return EndOperation{.removed = branch};
  return with_warning(fmt::format("{} stays, since it is checked out", branch));
}

/// With the context of the card's run, whose git state is to follow the commit.
Result<EndOperation> commit_task(const EffectContext& run, std::uint32_t task) {
  const std::string text = run.workspace().read(run.card().text.file);
  const std::vector<std::string> titles = markdown::task_titles(body_of(text));
  const std::string subject =
      task <= titles.size() ? shorten(one_line(titles.at(task - 1)), 72) : run.card().title;
  GRID_TRY(job_of_run(run)->bring_work_home());
  const git::Worktree tree = run.worktree();
  return run.writing([&]() -> Result<EndOperation> {
    const std::string tip = GRID_TRY(git::save_work(run.repo(), tree, subject));
    // The run may have made a mess of its own git state, which is no reason to refuse the tick.
    std::ignore = git::refresh_own_state(run.repo(), tree.path, own_git_folder(run, tree.path));
    return EndOperation{.commit = tip};
  });
}

Result<EndOperation> commit_checkout(const git::Repo& repo, const TakeGitLease& take_lease) {
  const auto lease = take_lease();
  const std::string commit =
      GRID_TRY(git::commit_tracked_changes(repo, "Save changes before a mission"));
  return with_warning(commit.empty() ? ""
                                     : "your changes were committed as " + short_commit(commit));
}

Result<EndOperation> clean_refs(const git::Repo& repo, const git::Owner& owner, OperationKind kind,
                                const TakeGitLease& take_lease) {
  const auto lease = take_lease();
  GRID_TRY(kind == OperationKind::discard_work ? git::let_go(repo, owner)
                                               : git::tidy_refs(repo, owner.workspace_id));
  return EndOperation{};
}

Result<EndOperation> carry_out(const WorkspaceContext& workspace, const rules::World& world,
                               const rules::Operation& operation, const TakeGitLease& take_lease) {
  const OperationStarted& intent = operation.intent;
  if (rules::is_done_by_its_request(intent.kind))
    return failed("cut_short", "the daemon ended before it was done", "run the command again");
  GRID_TRY(require_repository(workspace, world, intent.project));
  switch (intent.kind) {
    case OperationKind::open_pull_request:
      return offer_branch({workspace, world, operation, take_lease}, intent.commit);
    case OperationKind::remove_branch:
      return remove_kept_branch({workspace, world, operation, take_lease}, intent.commit);
    case OperationKind::commit_task:
      if (!world.card(intent.card)->is_being_executed()) return EndOperation{};
      return commit_task({workspace, world, intent.card, take_lease}, intent.task);
    case OperationKind::commit_checkout:
      return commit_checkout(workspace.repo_of(world, intent.project), take_lease);
    case OperationKind::tidy_refs:
    case OperationKind::discard_work:
      return clean_refs(workspace.repo_of(world, intent.project),
                        {workspace.workspace_id, intent.card}, intent.kind, take_lease);
    case OperationKind::take_over:
      GRID_TRY(attend_conversation({workspace, world, operation, take_lease}));
      return EndOperation{};
    case OperationKind::try_commands:
    case OperationKind::erase_text:
      break;
  }
  return EndOperation{};
}

}  // namespace

Proposal perform_operation(const WorkspaceContext& workspace, const rules::World& world,
                           const rules::Operation& operation, const TakeGitLease& take_lease) {
  return outcome_of(operation,
                    catching([&] { return carry_out(workspace, world, operation, take_lease); }));
}

Proposal outcome_of(const rules::Operation& operation, Result<EndOperation> done) {
  Proposal proposal;
  EndOperation action = done.value_or(EndOperation{});
  action.ended.operation = operation.seq;
  action.ended.kind = operation.intent.kind;
  if (!done) {
    action.ended.detail = proposal.blobs.quote("", std::exchange(done.error().message, {}));
    action.ended.failure = done.error();
  }
  proposal.action = std::move(action);
  return proposal;
}

}  // namespace grid
