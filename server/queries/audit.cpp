// Exports, seals and verifying the log.

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
#include "replay/audit/export.hpp"
#include "replay/audit/seal.hpp"
#include "replay/audit/soundness.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

namespace audit = replay::audit;

Result<audit::Signer> signer_of(const RequestContext& context) {
  return audit::Signer::open(context.workspace.home.keys(), audit::origin_of(context.log));
}

/// A period may reach into the future, as a quarter does while it lasts.
Result<Seq> end_of(const RequestContext& context, Moment moment) {
  moment.time = std::min(moment.time, now());
  return context.seq_of(moment);
}

/// The last event before the period.
Result<Seq> before(const RequestContext& context, const Moment& since) {
  const Seq end = GRID_TRY(end_of(context, {since.seq, since.time - Duration{1}}));
  return since.seq.value_or(end);
}

std::vector<CardId> subcards_behind(const rules::World& world, const rules::Card& card) {
  std::vector<CardId> subcards = world.card(card.head())->subcards;
  if (card.parent == 0) return subcards;
  std::erase_if(subcards, [&](CardId id) {
    const rules::Card& other = *world.card(id);
    const bool is_gathered = card.is_project_branch() && other.project == card.project;
    return id == card.id || (other.attempt_of != card.id && !is_gathered);
  });
  return subcards;
}

Result<audit::Selection> selection_of(const RequestContext& context, const ExportRequest& ask) {
  audit::Selection selection;
  if (!ask.ref.empty()) selection.card = GRID_TRY(context.card_named(ask.ref));
  if (!context.request.project.empty()) selection.project = GRID_TRY(context.project());
  if (ask.since) selection.after = GRID_TRY(before(context, *ask.since));
  if (ask.until) selection.until = GRID_TRY(end_of(context, *ask.until));

  if (selection.until && selection.after > selection.until) {
    return bad_input("bad_moment", "--since is later than --until", "swap them");
  }
  const rules::Card* card = context.world.card(selection.card);
  if (card != nullptr) selection.subcards = subcards_behind(context.world, *card);
  if (card != nullptr && selection.project != 0 && card->project != selection.project) {
    return bad_input(
        "unknown_card",
        fmt::format("card {} is not in the project {}", card->id, context.request.project),
        "leave out --project");
  }
  return selection;
}

std::string plan_in(const std::string& card_text) {
  std::string plan;
  for (const char* heading : {"Plan", "Tasks"}) {
    if (const auto section = markdown::last_section(body_of(card_text), heading)) {
      plan += section->text;
    }
  }
  return plan;
}

Result<> hold_to(const RequestContext& context, const Seal& kept) {
  const store::Log& log = context.log;
  audit::Standing standing{.origin = audit::origin_of(log), .size = context.world.seq()};
  const Seq size = std::min(kept.size, standing.size);
  const auto report = [&](const Record& record) {
    return context.outlet.progress(record.seq, size);
  };
  standing.root_then = GRID_TRY(store::tree_of(log, size, report)).root();
  const auto signer = GRID_TRY(audit::Signer::find(context.workspace.home.keys(), standing.origin));
  if (signer) standing.key = signer->verifier();
  return audit::check_extends(standing, kept);
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ExportRequest& ask) {
  const audit::ExportOrder order{.format = ask.format,
                                 .selection = GRID_TRY(selection_of(context, ask)),
                                 .with_content = ask.with_content,
                                 .time = now(),
                                 .plan_in = plan_in};
  const audit::Signer signer = GRID_TRY(signer_of(context));
  return GRID_TRY(audit::export_log(context.log, context.world, signer, order, context.outlet));
}

Result<Outcome> answer(RequestContext& context, const VerifyRequest& ask) {
  std::optional<Seal> kept;
  if (!ask.against.empty()) kept = GRID_TRY(audit::read_seal(ask.against));
  Verified found = GRID_TRY(audit::verify_log(context.log, context.world.seq(), context.outlet));
  if (kept) {
    GRID_TRY(hold_to(context, *kept));
    found.extends_seal = kept->size;
  }
  return found;
}

Result<Outcome> answer(RequestContext& context, const SealRequest& /*ask*/) {
  const audit::Signer signer = GRID_TRY(signer_of(context));
  return GRID_TRY(audit::seal_log(context.log, context.world.seq(), signer, context.outlet));
}

Result<Outcome> answer(RequestContext& context, const KeyRequest& /*ask*/) {
  return GRID_TRY(signer_of(context)).verifier().shown();
}

}  // namespace grid::server
