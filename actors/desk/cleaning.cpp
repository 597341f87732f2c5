// What finished missions leave behind. No event is ever removed.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "effects/views/views.hpp"

namespace grid::actors {
namespace {

/// Has the card try again to put its worktree away, which saves the work first. Returns whether the
/// worktree is gone.
Result<bool> put_tree_away(Visit& visit, CardId id) {
  GRID_TRY(visit.submit_also(visit.author, id, Retry{}));
  const Time deadline = now() + std::chrono::minutes(1);
  const auto is_over = [&] {
    return !visit.world.card(id)->tree || visit.world.card(id)->cleanup_problem;
  };
  while (!is_over() && now() < deadline) {
    const AwaitNews wish{.card = id, .after = visit.world.seq(), .patience = deadline - now()};
    visit.catch_up(GRID_TRY(visit.desk.engine.await_news(wish)).world);
    if (visit.desk.is_stopping) return daemon_stopping();
  }
  if (!visit.world.card(id)->tree) return true;
  visit.warn(
      fmt::format("the worktree of card {0} stays; see why with `gridctl card show {0}`", id));
  return false;
}

}  // namespace

Result<Outcome> answer(Visit& visit, const CleanRequest& ask) {
  const ProjectId project = GRID_TRY(visit.project());
  GRID_TRY(visit.require_settings(project));
  const rules::World before = visit.world;
  const Time cutoff = now() - before.project(project)->settings->keep_finished;
  Cleaned cleaned;
  for (CardId id = 1; id <= before.last_card(); ++id) {
    const rules::World browsed = before.for_browsing();
    const rules::Card& card = *browsed.card(id);
    if (card.project != project || card.stage != Stage::closed) continue;
    const bool has_leftover = card.tree && card.cleanup_problem && !card.is_deleted();
    if (has_leftover && (ask.dry_run || GRID_TRY(put_tree_away(visit, id)))) {
      cleaned.worktrees.push_back(card.tree->place.path);
    }
    if (!card.mission || (!ask.all && card.closed_at > cutoff)) continue;
    const Result<bool> removed = visit.desk.views.clean(visit.world, card, ask.dry_run);
    if (!removed) visit.warn(removed.error().message);
    if (removed.value_or(false)) cleaned.missions.push_back(card.mission->id);
  }
  return cleaned;
}

}  // namespace grid::actors
