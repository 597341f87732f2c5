// Looking into the past.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/screen/tokens.hpp"
#include "effects/runs/agent_run.hpp"
#include "effects/settings/suppose.hpp"
#include "events/support/text.hpp"
#include "replay/check.hpp"
#include "replay/explain.hpp"
#include "replay/timeline.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Result<std::optional<replay::Supposition>> supposition_of(const CheckRequest& ask) {
  if (ask.with.empty()) return std::nullopt;
  const SupposedSettings supposed = GRID_TRY(SupposedSettings::parse(ask.with));
  const auto apply = [supposed](auto& settings) { supposed.apply(settings); };
  return replay::Supposition{apply, apply};
}

/// The log gets it only when the run ends.
void add_live_output(Disc& disc, const RequestContext& context) {
  const auto& live = context.world.card(disc.card)->run;
  if (!live || live->intent.run != disc.run) return;
  const JobHandle job = job_of_run(EffectContext(context.workspace, context.world, disc.card, {}));
  if (!job->was_started()) return;
  disc.transcript = valid_utf8(git::without_tokens(job->output(Channel::out)));
  disc.errors = valid_utf8(git::without_tokens(job->output(Channel::err)));
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const WhyRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  Explanation why =
      GRID_TRY(replay::explain(context.log, context.world, context.view(card), context.read));
  for (const Record& record : why.causes.records) context.quote(record, why.causes.quotations);
  return why;
}

Result<Outcome> answer(RequestContext& context, const DiscRequest& ask) {
  Disc disc = GRID_TRY(replay::disc_of(context.log, ask.run, context.world.seq(), context.read));
  if (context.is_present() && !disc.ending) add_live_output(disc, context);
  return disc;
}

Result<Outcome> answer(RequestContext& context, const TimelineRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  Timeline timeline = GRID_TRY(replay::timeline_of(context.log, context.world, card));
  timeline.card = context.view(card);
  for (Span& span : timeline.spans) {
    const bool is_work = span.kind == SpanKind::run || span.kind == SpanKind::step;
    if (context.is_present() && span.is_open && is_work)
      span.took = std::max(span.took, now() - span.start);
  }
  for (const Frame& frame : timeline.frames) {
    for (const Record& record : frame.records) context.quote(record, timeline.quotations);
  }
  return timeline;
}

Result<Outcome> answer(RequestContext& context, const CheckRequest& ask) {
  const CardId card = ask.ref.empty() ? 0 : GRID_TRY(context.card_named(ask.ref));
  const auto supposition = GRID_TRY(supposition_of(ask));
  CheckResult result =
      GRID_TRY(replay::check(context.log, context.world, card, supposition, context.outlet));
  if (auto& found = result.divergence) {
    if (found->recorded) context.quote(*found->recorded, found->quotations);
    if (found->replayed) context.quote(*found->replayed, found->quotations);
  }
  return result;
}

Result<Outcome> answer(RequestContext& context, const CheckoutRequest& ask) {
  const rules::Card& card = *context.world.card(GRID_TRY(context.card_named(ask.ref)));
  const std::string commit = card.latest_commit();
  if (commit.empty()) {
    return bad_input("no_code", fmt::format("card {} had no code by then", card.id),
                     "choose a later point");
  }
  GRID_TRY(require_not_discarded(context, card, commit));
  GRID_TRY(git::copy_tree(context.repo_of(card), commit, ask.folder));
  return Output{commit};
}

}  // namespace grid::server
