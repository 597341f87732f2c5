// What finished missions leave behind. No event is ever removed.

#include <fmt/core.h>

#include "effects/git/parts/refs.hpp"
#include "effects/git/retiring.hpp"
#include "effects/views/views.hpp"
#include "events/support/text.hpp"
#include "rules/policy/guards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// Has the card try again to put its worktree away, which saves the work first. Returns whether the
/// worktree is gone.
Result<bool> put_tree_away(RequestContext& context, CardId id) {
  GRID_TRY(context.submit_also(context.author, id, {Retry{}}));
  const Time deadline = now() + std::chrono::minutes(1);
  const auto is_over = [&] {
    return !context.world.card(id)->tree || context.world.card(id)->cleanup_problem;
  };
  while (!is_over() && now() < deadline) {
    const AwaitNews wish{.card = id, .after = context.world.seq(), .patience = deadline - now()};
    GRID_TRY(context.await_news(wish));
  }
  if (!context.world.card(id)->tree) return true;
  context.warn(
      fmt::format("the worktree of card {0} stays; see why with `gridctl card show {0}`", id));
  return false;
}

Result<> clean_refs(RequestContext& context, ProjectId project, const CleanRequest& ask,
                    Time cutoff, Cleaned& cleaned) {
  const rules::World before = context.world;
  const git::Repo repo = context.place_of(project).repo;
  for (const auto [id, has_pins] :
       GRID_TRY(git::retired_cards(repo, context.workspace.workspace_id))) {
    const rules::World browsed = before.for_browsing();
    const rules::Card* card = ask.rejected_work ? browsed.card(id) : nullptr;
    if (card == nullptr || (!ask.all && card->closed_at > cutoff) ||
        !rules::may_lose_its_work(*card, *browsed.card(card->head()))) {
      cleaned.packed += has_pins ? 1 : 0;
      continue;
    }
    if (!ask.dry_run) GRID_TRY(context.operate({OperationKind::discard_work, project, id}));
    cleaned.discarded.push_back({id, card->title});
  }
  if (cleaned.packed == 0 || ask.dry_run) return {};
  return context.operate({OperationKind::tidy_refs, project});
}

}  // namespace

Result<> require_not_discarded(const RequestContext& context, const rules::Card& card,
                               const std::string& commit) {
  const git::Repo repo = context.repo_of(card);
  if (commit.empty() || git::resolve(repo, repo.root, commit)) return {};
  std::optional<Time> discarded;
  GRID_TRY(context.log.scan_card(card.id, 0, [&](const Record& record) {
    const auto* started = record.event.as<OperationStarted>();
    if (started != nullptr && started->kind == OperationKind::discard_work) discarded = record.time;
    return true;
  }));
  if (!discarded) return {};
  return refused("work_discarded",
                 fmt::format("the commit {} is gone: `gridctl daemon clean --rejected-work` let go "
                             "of the work of card {} on {}",
                             short_commit(commit), card.id, local_time(*discarded)),
                 fmt::format("its events remain: `gridctl log {}`", card.id));
}

Result<Outcome> answer(RequestContext& context, const CleanRequest& ask, Views& views) {
  const ProjectId project = GRID_TRY(context.project());
  GRID_TRY(context.require_settings(project));
  const rules::World before = context.world;
  const Time cutoff = now() - before.project(project)->settings->keep_finished;
  Cleaned cleaned;
  for (CardId id = 1; id <= before.last_card(); ++id) {
    const rules::World browsed = before.for_browsing();
    const rules::Card& card = *browsed.card(id);
    if (card.project != project || card.stage != Stage::closed) continue;
    const bool has_leftover = card.tree && card.cleanup_problem && !card.is_deleted();
    if (has_leftover && (ask.dry_run || GRID_TRY(put_tree_away(context, id)))) {
      cleaned.worktrees.push_back(card.tree->place.path);
    }
    if (!card.mission || (!ask.all && card.closed_at > cutoff)) continue;
    const Result<bool> removed = views.clean(context.world, card, ask.dry_run);
    if (!removed) context.warn(removed.error().message);
    if (removed.value_or(false)) cleaned.missions.push_back(card.mission->id);
  }
  if (const Result<> done = clean_refs(context, project, ask, cutoff, cleaned); !done) {
    if (ask.rejected_work && cleaned.discarded.empty()) return Failure(done.error());
    context.warn("some refs of closed cards stay as they are: " + done.error().message);
  }
  return cleaned;
}

}  // namespace grid::server
