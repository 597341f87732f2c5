// Filing a card from an earlier moment of another.

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/policy/options.hpp"
#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Result<CardText> forked_text(const RequestContext& context, const rules::Card& origin,
                             const std::string& note, Blobs& blobs) {
  const auto text = GRID_TRY(context.log.text(origin.text.file));
  if (!text) {
    return refused("text_erased",
                   fmt::format("the text that card {} had then has been erased", origin.id),
                   "fork it at a later point");
  }
  std::string body(body_of(*text));
  if (!trim(note).empty()) body = markdown::append_sections(body, {{"Fork", "## Fork\n" + note}});
  GRID_TRY(check_text(body, "the card's body"));
  return CardText{blobs.add(card_text(body)), markdown::outline_of(body)};
}

Result<Origin> origin_in(const RequestContext& context, const rules::World& then,
                         const rules::Card& card, const rules::Card& with_the_code) {
  GRID_TRY(require_not_discarded(context, with_the_code, with_the_code.latest_commit()));
  return Origin{card.id, then.seq(), with_the_code.latest_commit()};
}

/// Those whose work was still owed, and so is not in the masterplan's commit.
std::vector<CardId> parts_to_fork(const rules::World& then, const rules::Card& master) {
  std::vector<CardId> parts = master.subcards;
  std::erase_if(parts, [&](CardId id) {
    const rules::Card& part = *then.card(id);
    const bool is_elsewhere = part.resolution == Resolution::done && part.project != master.project;
    const bool is_owed =
        part.is_open() || part.resolution == Resolution::with_masterplan || is_elsewhere;
    return !part.is_part() || part.is_inspector() || !is_owed;
  });
  return parts;
}

Result<ForkedPart> fork_part(const RequestContext& context, const rules::World& then,
                             const rules::Card& part, const std::vector<CardId>& all,
                             Blobs& blobs) {
  ForkedPart forked{.attachments = part.attachments};
  forked.filed = {.project = part.project,
                  .title = part.title,
                  .difficulty = part.difficulty,
                  .options = {.account = part.options.account,
                              .pins = part.options.pins,
                              .runner = part.options.runner},
                  .text = GRID_TRY(forked_text(context, part, "", blobs)),
                  .origin = GRID_TRY(origin_in(context, then, part, part)),
                  .is_planned = part.is_planned,
                  .files = part.files};
  if (part.progress.planned) forked.plan = part.progress.plan;
  for (std::uint32_t place = 0; place < all.size(); ++place) {
    if (contains(part.blocked_by, all[place])) forked.blocked_by.push_back(place);
  }
  return forked;
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ForkRequest& ask) {
  GRID_TRY(check_text(ask.note, "the note"));
  const rules::World then = GRID_TRY(
      replay::world_at(context.log, GRID_TRY(context.seq_of(ask.from)), rules::number_in(ask.ref)));
  const rules::Card& origin =
      *then.card(GRID_TRY(rules::find_card(then, ask.ref).map_error(in_the_past)));
  // A subcard that had not begun would have started from its masterplan's branch.
  const rules::Card& head = *then.card(origin.head());
  const bool has_own_code = !origin.latest_commit().empty() || origin.project != head.project;

  Proposal proposal;
  FileCard action{
      .project = origin.project,
      .title = origin.title,
      .text = GRID_TRY(forked_text(context, origin, ask.note, proposal.blobs)),
      .changes = rules::inherit(origin, head, ask.changes),
      .origin = GRID_TRY(origin_in(context, then, origin, has_own_code ? origin : head)),
      .attachments = origin.attachments};
  if (origin.progress.planned) action.plan = origin.progress.plan;
  const std::vector<CardId> parts = parts_to_fork(then, origin);
  for (const CardId id : parts)
    action.parts.push_back(
        GRID_TRY(fork_part(context, then, *then.card(id), parts, proposal.blobs)));
  proposal.action = std::move(action);
  return context.view(GRID_TRY(context.submit(origin.project, 0, std::move(proposal))).card);
}

}  // namespace grid::server
