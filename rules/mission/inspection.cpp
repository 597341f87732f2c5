#include "rules/mission/inspection.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/card/moves.hpp"
#include "rules/mission/budget.hpp"
#include "rules/mission/no_dev_server.hpp"

namespace grid::rules {
namespace {

constexpr std::array<std::pair<Errand, std::string_view>, 5> swarm{{
    {Errand::visual_inspector, "Inspect how it looks"},
    {Errand::e2e_exerciser, "Exercise every control"},
    {Errand::persona, "Persona: a first-time visitor"},
    {Errand::persona, "Persona: a regular user in a hurry"},
    {Errand::persona, "Persona: a keyboard user with low vision"},
}};

/// Empty if nothing speaks against it.
std::string why_not_refine(Turn& turn, const Card& card) {
  const Settings& settings = card.settings();
  const auto& found = card.progress.verification;
  if (settings.auto_refine == false) return "auto_refine is off";
  if (!settings.auto_refine && card.mission->mode != Mode::autopilot)
    return "the mission was not in autopilot";
  if (card.mission->route == Route::simple) return "it was a quick mission";
  if (!found || found->is_empty || !card.progress.delivered) return "nothing was delivered";
  if (!found->has_ui) return "the project has no user interface";
  if (!settings.dev_server) return no_dev_server;
  const Purse purse = family_purse(turn);
  return purse.limit.micros > 0 && purse.left() <= 0 ? "the mission's budget is used up" : "";
}

/// It has what is left of the mission's budget.
Result<> file_refinement(Turn& turn) {
  const Card& card = turn.card();
  ShellSettings shell = card.fixed->shell;
  if (const Purse purse = family_purse(turn); purse.limit.micros > 0)
    shell.budget_limit = Money{purse.left()};
  CardFiled filed{.project = card.project,
                  .title = shorten("Refine: " + card.title, limits::title_characters),
                  .type = "master",
                  .options = {.account = card.options.account,
                              .base_ref = card.progress.delivered->target,
                              .delivery = card.options.delivery,
                              .workspace_mode = WorkspaceMode::worktree},
                  .follows = card.id,
                  .errand = Errand::refine,
                  .is_autonomous = card.mission->mode == Mode::autopilot};
  turn.emit(RefinementStarted{turn.next_number()});
  return turn.on(0, [&] {
    file_card(turn, std::move(filed));
    return start(turn, shell, "its mission is done");
  });
}

Due serve(Turn& turn) {
  const Card& card = turn.card();
  return card.tree && card.tree->ready ? next_step(card, StepKind::start_server) : admit_tree(turn);
}

/// Some inspector is at work, or is about to be.
bool has_visitors(Turn& turn) {
  const bool may_admit = !turn.card().checkpoint;
  const std::vector<CardId> open = open_subcards(turn);
  return std::any_of(open.begin(), open.end(), [&](CardId id) {
    const Card& subcard = *turn.neighbour(id);
    const bool may_run = may_admit && !subcard.checkpoint && !subcard.progress.inspection.ended;
    return subcard.is_inspector() && (subcard.run || may_run);
  });
}

bool awaits_ux_audit(const Card& card) {
  return card.mission && card.mission->policy.ux_gate != 0 && !card.progress.inspection.ux;
}

UxJudged unscored(const Card& card, Note why) {
  return {.threshold = card.mission->policy.ux_gate, .reasons = std::move(why)};
}

}  // namespace

bool is_blind(Role role) {
  return role == Role::visual_inspector || role == Role::e2e_exerciser || role == Role::persona ||
         role == Role::ux_auditor;
}

Role role_of_inspector(const Card& card) {
  if (card.errand == Errand::visual_inspector) return Role::visual_inspector;
  return card.errand == Errand::e2e_exerciser ? Role::e2e_exerciser : Role::persona;
}

void follow_with_refinement(Turn& turn) {
  if (turn.card().progress.inspection.refinement != 0) return;
  std::string why = why_not_refine(turn, turn.card());
  if (why.empty()) {
    const Result<> filed = turn.attempt([&] { return file_refinement(turn); });
    if (filed) return;
    why = filed.error().message;
  }
  turn.emit(RefinementSkipped{{why}});
}

Due run_inspectors(Turn& turn) {
  const Card& card = turn.card();
  if (!card.progress.inspection.was_served) return serve(turn);
  std::vector<CardId> open = open_subcards(turn);
  std::erase_if(open, [&](CardId id) { return !turn.neighbour(id)->is_inspector(); });
  if (open.empty()) return {};
  if (card.server_url.empty() && has_visitors(turn)) return serve(turn);
  return Hold{fmt::format("waiting for {} of its inspectors", open.size())};
}

Due inspect(Turn& turn) {
  const Card& card = turn.card();
  if (const auto& ended = card.progress.inspection.ended) {
    if (!ended->problem) return closing_as_done(card, {"it has reported"});
    return CardMoved{card.stage, Stage::closed, *ended->problem, Resolution::dropped};
  }
  const Card& master = head_of(turn);
  if (master.stage > Stage::prepare) {  // No dev server will be started for it any more.
    return CardMoved{
        card.stage, Stage::closed, {"its masterplan has gone on without it"}, Resolution::dropped};
  }
  if (master.server_url.empty() || master.checkpoint || master.is_busy()) {
    return Hold{fmt::format("waiting for the dev server of card {}", master.id)};
  }
  return admit(turn, role_of_inspector(card));
}

Due audit_ux(Turn& turn) {
  const Card& card = turn.card();
  if (!awaits_ux_audit(card)) return {};
  if (!card.settings().dev_server)
    return unscored(card, {fmt::format("There is nothing to look at: {}.", no_dev_server)});
  return card.server_url.empty() ? serve(turn) : admit(turn, Role::ux_auditor);
}

bool server_is_idle(Turn& turn) {
  const Card& card = turn.card();
  if (card.server_url.empty()) return false;
  if (card.errand == Errand::refine) return card.stage != Stage::prepare || !has_visitors(turn);
  const Stage last_before_closed = *(card.fixed->stages.end() - 2);
  const bool is_out_of_steps =  // Such a card may close from there.
      card.fixed->manner == Manner::guided && card.stage == Stage::doing && open_step(card) == 0;
  const bool is_finishing = card.stage == last_before_closed || is_out_of_steps;
  return !is_finishing || card.checkpoint || !awaits_ux_audit(card);
}

void take_server(Turn& turn, const std::string& url) {
  const Card& card = turn.card();
  const bool needs_inspectors = card.errand == Errand::refine && card.stage == Stage::prepare &&
                                !card.progress.inspection.was_served;
  turn.emit(ServerStarted{url});
  if (!needs_inspectors) return;
  for (const auto& [errand, title] : swarm) {
    file_subcard(turn, {.title = std::string(title), .errand = errand});
  }
}

void do_without_server(Turn& turn, const Note& why) {
  const Card& card = turn.card();
  if (card.errand != Errand::refine) return turn.emit(unscored(card, why));
  if (card.progress.inspection.was_served) {  // What has been reported is still worth a plan.
    for (const CardId id : open_subcards(turn)) {
      const Card& subcard = *turn.neighbour(id);
      if (!subcard.is_inspector() || subcard.progress.inspection.ended) continue;
      turn.on(id, [&] { take_inspection(turn, {}, why); });
    }
    return;
  }
  const CardId mission = card.follows;
  turn.on(mission != 0 ? mission : card.id, [&] { turn.emit(RefinementSkipped{why}); });
  relocate(turn, {.to = Stage::closed, .reason = why, .resolution = Resolution::dropped});
}

void take_inspection(Turn& turn, const ReportFacts& report, const std::optional<Note>& problem) {
  const Card& card = turn.card();
  if (!card.is_inspector()) {
    const std::string_view lack = report.score ? "" : "The auditor gave no score. It reports:";
    UxJudged judged = unscored(card, problem.value_or(Note{std::string(lack), report.text}));
    judged.score = report.score;
    return turn.emit(std::move(judged));
  }
  if (!problem) return turn.emit(InspectionEnded{.report = report.text});
  const Note warning{fmt::format("Card {} came to nothing. {}", card.id, problem->text),
                     problem->quote};
  turn.emit(InspectionEnded{.problem = problem});
  turn.on(turn.card().parent, [&] { turn.emit(WarningRaised{warning}); });
}

void attach_screenshots(Turn& turn, const std::vector<Attachment>& screenshots) {
  if (screenshots.empty()) return;
  const Card& head = head_of(turn);
  for (const CardId id : std::set{head.id, head.errand == Errand::refine ? head.follows : 0}) {
    if (id != 0) turn.on(id, [&] { attach(turn, screenshots); });
  }
}

}  // namespace grid::rules
