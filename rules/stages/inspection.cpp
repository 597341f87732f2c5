#include "rules/stages/inspection.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/roles.hpp"
#include "rules/stages/admission.hpp"
#include "rules/stages/budget.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

/// The personas follow, once the exerciser has seen whom the product is for.
constexpr std::array<std::pair<Errand, std::string_view>, 2> inspectors{{
    {Errand::visual_inspector, "Inspect how it looks"},
    {Errand::e2e_exerciser, "Exercise every control"},
}};

/// Empty if nothing speaks against it.
std::string why_not_refine(Decision& decision, const Card& card) {
  const Settings& settings = card.settings();
  const auto& found = card.progress.verification;
  if (settings.auto_refine == false) return "auto_refine is off";
  if (!settings.auto_refine && card.mission->mode != Mode::autopilot)
    return "the mission was not in autopilot";
  if (card.mission->route == Route::simple) return "it was a quick mission";
  if (!found || found->is_empty || !card.progress.delivered) return "nothing was delivered";
  if (!found->has_ui) return "the project has no user interface";
  if (!settings.dev_server) return no_dev_server;
  const Budget budget = family_budget(decision);
  return budget.limit.micros > 0 && budget.left() <= 0 ? "the mission's budget is used up" : "";
}

/// It has what is left of the mission's budget.
Result<> file_refinement(Decision& decision) {
  const Card& card = decision.card();
  ShellSettings shell = card.config->shell;
  if (const Budget budget = family_budget(decision); budget.limit.micros > 0)
    shell.budget_limit = Money{budget.left()};
  CardFiled filed{.project = card.project,
                  .title = shorten("Refine: " + card.title, limits::title_characters),
                  .type = "master",
                  .options = {.account = card.options.account,
                              .base_ref = card.progress.delivered->target,
                              .delivery = card.options.delivery,
                              .workspace_mode = WorkspaceMode::worktree,
                              .runner = card.options.runner},
                  .follows = card.id,
                  .errand = Errand::refine,
                  .is_autonomous = card.mission->mode == Mode::autopilot};
  decision.emit(RefinementStarted{decision.next_number()});
  return decision.on(0, [&] {
    file_card(decision, std::move(filed));
    return start(decision, shell, "its mission is done");
  });
}

Due serve(Decision& decision) {
  const Card& card = decision.card();
  return card.tree && card.tree->ready ? next_step(card, StepKind::start_server)
                                       : admit_tree(decision);
}

/// Some inspector is at work, or is about to be.
bool has_active_inspectors(Decision& decision) {
  const bool may_admit = !decision.card().checkpoint;
  const std::vector<CardId> open = open_subcards(decision);
  return std::any_of(open.begin(), open.end(), [&](CardId id) {
    const Card& subcard = *decision.card(id);
    const bool may_run = may_admit && !subcard.checkpoint && !subcard.progress.inspection.ended;
    return subcard.is_inspector() && (subcard.run || may_run);
  });
}

bool awaits_ux_audit(const Card& card) {
  return card.mission && card.mission->policy.ux_gate != 0 && !card.progress.inspection.ux;
}

}  // namespace

void follow_with_refinement(Decision& decision) {
  if (decision.card().progress.inspection.refinement != 0) return;
  std::string why = why_not_refine(decision, decision.card());
  if (why.empty()) {
    const Result<> filed = decision.attempt([&] { return file_refinement(decision); });
    if (filed) return;
    why = filed.error().message;
  }
  decision.emit(RefinementSkipped{{why}});
}

Due run_inspectors(Decision& decision) {
  const Card& card = decision.card();
  if (!card.progress.inspection.was_served) return serve(decision);
  const auto open = cards_among(decision, open_subcards(decision), &Card::is_inspector);
  if (open.empty()) return {};
  if (card.server_url.empty() && has_active_inspectors(decision)) return serve(decision);
  return Hold{fmt::format("waiting for {} of its inspectors", open.size())};
}

Due inspect(Decision& decision) {
  const Card& card = decision.card();
  if (const auto& ended = card.progress.inspection.ended) {
    if (!ended->problem) return closing_as_done(card, {"it has reported"});
    return CardMoved{card.stage, Stage::closed, *ended->problem, Resolution::dropped};
  }
  const Card& master = head_of(decision);
  if (master.stage > Stage::prepare) {  // No dev server will be started for it any more.
    return CardMoved{
        card.stage, Stage::closed, {"its masterplan has gone on without it"}, Resolution::dropped};
  }
  if (master.server_url.empty() || master.checkpoint || master.is_busy()) {
    return Hold{fmt::format("waiting for the dev server of card {}", master.id)};
  }
  return admit(decision, role_of_inspector(card));
}

Due audit_ux(Decision& decision) {
  const Card& card = decision.card();
  if (!awaits_ux_audit(card)) return {};
  if (!card.settings().dev_server)
    return unscored(card, {fmt::format("There is nothing to look at: {}.", no_dev_server)});
  return card.server_url.empty() ? serve(decision) : admit(decision, Role::ux_auditor);
}

bool server_is_idle(Decision& decision) {
  const Card& card = decision.card();
  if (card.server_url.empty()) return false;
  if (card.errand == Errand::refine)
    return card.stage != Stage::prepare || !has_active_inspectors(decision);
  const Stage last_before_closed = *(card.config->stages.end() - 2);
  const bool is_out_of_steps =  // Such a card may close from there.
      card.config->manner == Manner::guided && card.stage == Stage::doing && open_step(card) == 0;
  const bool is_finishing = card.stage == last_before_closed || is_out_of_steps;
  return !is_finishing || card.checkpoint || !awaits_ux_audit(card);
}

void take_server(Decision& decision, const std::string& url) {
  const Card& card = decision.card();
  const bool needs_inspectors = card.errand == Errand::refine && card.stage == Stage::prepare &&
                                !card.progress.inspection.was_served;
  decision.emit(ServerStarted{url});
  if (!needs_inspectors) return;
  for (const auto& [errand, title] : inspectors) {
    file_subcard(decision, {.title = std::string(title), .errand = errand});
  }
}

void do_without_server(Decision& decision, const Note& why) {
  const Card& card = decision.card();
  if (card.errand != Errand::refine) return decision.emit(unscored(card, why));
  if (card.progress.inspection.was_served) {  // What has been reported is still worth a plan.
    for (const CardId id : open_subcards(decision)) {
      const Card& subcard = *decision.card(id);
      if (!subcard.is_inspector() || subcard.progress.inspection.ended) continue;
      decision.on(id, [&] { take_inspection(decision, {}, why); });
    }
    return;
  }
  const CardId mission = card.follows;
  decision.on(mission != 0 ? mission : card.id, [&] { decision.emit(RefinementSkipped{why}); });
  move_card(decision, {.to = Stage::closed, .reason = why, .resolution = Resolution::dropped});
}

void attach_screenshots(Decision& decision, const std::vector<Attachment>& screenshots) {
  if (screenshots.empty()) return;
  const Card& head = head_of(decision);
  for (const CardId id : std::set{head.id, head.errand == Errand::refine ? head.follows : 0}) {
    if (id != 0) decision.on(id, [&] { attach(decision, screenshots); });
  }
}

}  // namespace grid::rules
