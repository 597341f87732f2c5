// Looking into the past.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "effects/git/inspect.hpp"
#include "effects/settings/suppose.hpp"
#include "replay/check.hpp"
#include "replay/explain.hpp"
#include "replay/timeline.hpp"

namespace grid::actors {
namespace {

Result<std::optional<replay::Supposition>> supposition_of(const CheckRequest& ask) {
  if (ask.with.empty()) return std::nullopt;
  const SupposedSettings supposed = GRID_TRY(SupposedSettings::parse(ask.with));
  const auto apply = [supposed](auto& settings) { supposed.apply(settings); };
  return replay::Supposition{apply, apply};
}

}  // namespace

Result<Outcome> answer(Visit& visit, const WhyRequest& ask) {
  const CardId card = GRID_TRY(visit.card_named(ask.ref));
  Explanation why = GRID_TRY(
      replay::explain(visit.desk.log, visit.world, visit.view(card), visit.desk.site.read));
  for (const Record& record : why.causes.records) visit.quote(record, why.causes.quotations);
  return why;
}

Result<Outcome> answer(Visit& visit, const DiscRequest& ask) {
  return GRID_TRY(
      replay::disc_of(visit.desk.log, ask.run, visit.world.seq(), visit.desk.site.read));
}

Result<Outcome> answer(Visit& visit, const TimelineRequest& ask) {
  const CardId card = GRID_TRY(visit.card_named(ask.ref));
  Timeline timeline = GRID_TRY(replay::timeline_of(visit.desk.log, visit.world, card));
  timeline.card = visit.view(card);
  for (const Frame& frame : timeline.frames) {
    for (const Record& record : frame.records) visit.quote(record, timeline.quotations);
  }
  return timeline;
}

Result<Outcome> answer(Visit& visit, const CheckRequest& ask) {
  const CardId card = ask.ref.empty() ? 0 : GRID_TRY(visit.card_named(ask.ref));
  const auto supposition = GRID_TRY(supposition_of(ask));
  CheckResult result =
      GRID_TRY(replay::check(visit.desk.log, visit.world, card, supposition, visit.outlet));
  if (auto& found = result.divergence) {
    if (found->recorded) visit.quote(*found->recorded, found->quotations);
    if (found->replayed) visit.quote(*found->replayed, found->quotations);
  }
  return result;
}

Result<Outcome> answer(Visit& visit, const CheckoutRequest& ask) {
  const rules::Card& card = *visit.world.card(GRID_TRY(visit.card_named(ask.ref)));
  const std::string commit = card.latest_commit();
  if (commit.empty()) {
    return bad_input("no_code", fmt::format("card {} had no code by then", card.id),
                     "choose a later point");
  }
  GRID_TRY(git::copy_tree(visit.repo_of(card), commit, ask.folder));
  return Output{commit};
}

}  // namespace grid::actors
