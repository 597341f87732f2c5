// Exports, seals and verifying the log.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "effects/cards/card_file.hpp"
#include "replay/audit/export.hpp"
#include "replay/audit/seal.hpp"
#include "replay/audit/soundness.hpp"

namespace grid::actors {
namespace {

namespace audit = replay::audit;

Result<audit::Signer> signer_of(const Desk& desk) {
  return audit::Signer::open(desk.site.home.keys(), audit::origin_of(desk.log));
}

/// A period may reach into the future, as a quarter does while it lasts.
Result<Seq> end_of(const Visit& visit, Moment moment) {
  moment.time = std::min(moment.time, now());
  return visit.seq_of(moment);
}

/// The last event before the period.
Result<Seq> before(const Visit& visit, const Moment& since) {
  const Seq end = GRID_TRY(end_of(visit, {since.seq, since.time - Duration{1}}));
  return since.seq.value_or(end);
}

Result<audit::Selection> selection_of(const Visit& visit, const ExportRequest& ask) {
  audit::Selection selection;
  if (!ask.ref.empty()) selection.card = GRID_TRY(visit.card_named(ask.ref));
  if (!visit.request.project.empty()) selection.project = GRID_TRY(visit.project());
  if (ask.since) selection.after = GRID_TRY(before(visit, *ask.since));
  if (ask.until) selection.until = GRID_TRY(end_of(visit, *ask.until));

  if (selection.until && selection.after > selection.until) {
    return bad_input("bad_moment", "--since is later than --until", "swap them");
  }
  const rules::Card* card = visit.world.card(selection.card);
  if (card != nullptr && selection.project != 0 && card->project != selection.project) {
    return bad_input(
        "unknown_card",
        fmt::format("card {} is not in the project {}", card->id, visit.request.project),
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

Result<> hold_to(const Visit& visit, const Seal& kept) {
  const store::Log& log = visit.desk.log;
  audit::Standing standing{.origin = audit::origin_of(log), .size = visit.world.seq()};
  const Seq size = std::min(kept.size, standing.size);
  const auto report = [&](const Record& record) { return visit.outlet.progress(record.seq, size); };
  standing.root_then = GRID_TRY(store::tree_of(log, size, report)).root();
  const auto signer = GRID_TRY(audit::Signer::find(visit.desk.site.home.keys(), standing.origin));
  if (signer) standing.key = signer->verifier();
  return audit::check_extends(standing, kept);
}

}  // namespace

Result<Outcome> answer(Visit& visit, const ExportRequest& ask) {
  const audit::ExportOrder order{.format = ask.format,
                                 .selection = GRID_TRY(selection_of(visit, ask)),
                                 .with_content = ask.with_content,
                                 .time = now(),
                                 .plan_in = plan_in};
  const audit::Signer signer = GRID_TRY(signer_of(visit.desk));
  return GRID_TRY(audit::export_log(visit.desk.log, visit.world, signer, order, visit.outlet));
}

Result<Outcome> answer(Visit& visit, const VerifyRequest& ask) {
  std::optional<Seal> kept;
  if (!ask.against.empty()) kept = GRID_TRY(audit::read_seal(ask.against));
  Verified found = GRID_TRY(audit::verify_log(visit.desk.log, visit.world.seq(), visit.outlet));
  if (kept) {
    GRID_TRY(hold_to(visit, *kept));
    found.extends_seal = kept->size;
  }
  return found;
}

Result<Outcome> answer(Visit& visit, const SealRequest& /*ask*/) {
  const audit::Signer signer = GRID_TRY(signer_of(visit.desk));
  return GRID_TRY(audit::seal_log(visit.desk.log, visit.world.seq(), signer, visit.outlet));
}

Result<Outcome> answer(Visit& visit, const KeyRequest& /*ask*/) {
  return GRID_TRY(signer_of(visit.desk)).verifier().shown();
}

}  // namespace grid::actors
