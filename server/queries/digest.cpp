// What has happened since a person last looked, and what waits for them.

#include <algorithm>

#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// The last digest of all projects covered this one too. The first goes back a day.
Result<Seq> last_digest(const RequestContext& context, ProjectId project) {
  std::optional<Seq> last;
  for (const auto& [scope, seq] : context.world.workspace().last_digests) {
    if (scope == 0 || scope == project) last = std::max(last.value_or(0), seq);
  }
  return last ? *last : context.seq_of({.time = now() - std::chrono::days(1)});
}

void add_closed(Digest& digest, const RequestContext& context, const std::vector<CardId>& changed) {
  std::vector<const rules::Card*> closed;
  for (const CardId id : changed) {
    const rules::Card* card = context.world.card(id);
    const bool was_worked_on = card->runs > 0 || card->steps > 0;
    if (card->resolution && card->delivers_itself() && was_worked_on &&
        card->closed_at > digest.since)
      closed.push_back(card);
  }
  std::sort(closed.begin(), closed.end(),
            [](const auto* one, const auto* other) { return one->closed_at > other->closed_at; });
  for (const rules::Card* card : closed)
    (card->resolution == Resolution::done ? digest.done : digest.undone)
        .push_back(context.view(*card));
}

void add_open(Digest& digest, const RequestContext& context, std::optional<ProjectId> project) {
  for (const rules::Card* card : context.world.cards_in_memory()) {
    if (!card->is_active() || (project && !rules::shows_in(context.world, *card, *project)))
      continue;
    if (!card->checkpoint) {
      digest.under_way += card->parent == 0 ? 1 : 0;
      continue;
    }
    CardView view = context.view(*card);
    // Its subcards are listed themselves.
    std::erase_if(view.checkpoints, [&](const WaitingView& each) { return each.card != card->id; });
    view.waiting = view.checkpoints.front();
    const CheckpointKind kind = card->checkpoint->kind;
    const bool has_failed = kind == CheckpointKind::failure || kind == CheckpointKind::conflict;
    (has_failed ? digest.failed : digest.waiting).push_back(std::move(view));
  }
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const DigestRequest& ask) {
  const auto project = GRID_TRY(context.project_if_any());
  const Seq after =
      GRID_TRY(ask.since ? context.seq_of(*ask.since) : last_digest(context, project.value_or(0)));
  Digest digest{.since = GRID_TRY(context.time_of({.seq = after}))};

  std::vector<CardId> changed;
  context.world.each_label([&](const rules::Label& label) {
    if (label.last_seq > after && (!project || label.project == *project))
      changed.push_back(label.id);
  });
  add_closed(digest, context, changed);
  add_open(digest, context, project);
  digest.to_land = cards_to_land(context, project);
  digest.spent = spent_on(context, changed, after);

  if (ask.since) {
    digest.since = GRID_TRY(context.time_of(*ask.since));
  } else if (!ask.peeks) {
    const MarkDigest mark{{project.value_or(0), context.world.seq()}};
    GRID_TRY(context.submit(project.value_or(0), 0, {mark}));
  }
  return digest;
}

}  // namespace grid::server
