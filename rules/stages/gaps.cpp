#include "rules/stages/gaps.hpp"

#include <fmt/core.h>

#include "rules/policy/checkpoints.hpp"
#include "rules/policy/gates.hpp"
#include "rules/stages/admission.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

Event ask_a_person(const Card& card, std::string_view preface) {
  Note message = card.progress.waves.escalated->message;
  message.text = fmt::format("{} {}", preface, message.text);
  return numbered(card, {.kind = CheckpointKind::failure,
                         .subject = Subject::work,
                         .message = std::move(message),
                         .commit = card.latest_commit()});
}

Event out_of_rounds(const Card& card) {
  return ask_a_person(
      card, fmt::format("Repairs and {} rounds of gap planning did not help.", most_gap_rounds));
}

bool has_escalated(const Card& card) {
  return card.is_active() && card.progress.waves.escalated;
}

void show_plan_if_due(Decision& decision, Hazard hazard) {
  const Card& master = decision.card();
  if (hazard == Hazard::none) hazard = master.mission->course.hazard;
  if (hazard != Hazard::none) return decision.emit(ask_about_hazard(master, hazard));
  if (master.mission->mode != Mode::hands_on) return;
  decision.emit(
      numbered(master, {.kind = CheckpointKind::plan,
                        .subject = Subject::plan,
                        .message = {"The plan for the gaps is ready for your approval."}}));
}

void replace(Decision& decision, CardId failed, const std::vector<CardId>& successors) {
  for (const CardId id : open_subcards(decision)) {
    std::vector<CardId> blockers = decision.card(id)->blocked_by;
    if (contains(successors, id) && blockers.empty()) {
      blockers = decision.card(failed)->blocked_by;  // Which keeps it in that wave.
    } else if (std::erase(blockers, failed) > 0) {
      blockers.insert(blockers.end(), successors.begin(), successors.end());
    }
    if (blockers != decision.card(id)->blocked_by)
      decision.on(id, [&] { decision.emit(BlockersSet{blockers}); });
  }
  decision.on(failed, [&] {
    move_card(decision, {.to = Stage::closed,
                         .reason = {"its masterplan has planned another way"},
                         .resolution = Resolution::dropped,
                         .keep_branch = true});
  });
}

}  // namespace

Due await_gap_plan(Decision& decision) {
  const Waves& waves = head_of(decision).progress.waves;
  const bool is_being_planned = waves.gaps && waves.gaps->card == decision.card().id;
  if (!is_being_planned && waves.gap_rounds >= most_gap_rounds)
    return out_of_rounds(decision.card());
  return Hold{"waiting for its masterplan's planner, since its repairs are spent"};
}

Due plan_gaps(Decision& decision) {
  const Card& master = decision.card();
  const Waves& waves = master.progress.waves;
  if (waves.gaps) return admit(decision, Role::planner);
  if (waves.gap_rounds >= most_gap_rounds)
    return has_escalated(master) ? out_of_rounds(master) : Due{};
  for (const CardId id : head_of(decision).family()) {
    if (has_escalated(*decision.card(id))) return GapsTaken{waves.gap_rounds + 1, id};
  }
  return {};
}

void take_gap_plan(Decision& decision, const ReportFacts& report) {
  const CardId failed = decision.card().progress.waves.gaps->card;
  const bool is_of_a_subcard = failed != decision.card().id;
  const bool is_moot = is_of_a_subcard && !has_escalated(*decision.card(failed));
  std::vector<PlannedSubcard> planned = is_moot ? std::vector<PlannedSubcard>{} : report.subcards;
  for (PlannedSubcard& subcard : planned) {
    if (subcard.project.empty())
      subcard.project = decision.workspace().project(decision.card(failed)->project).name;
  }
  const std::vector<CardId> filed = file_subcards(decision, planned);
  decision.emit(GapsPlanned{filed});
  if (!filed.empty()) show_plan_if_due(decision, report.hazard);
  if (!is_of_a_subcard || is_moot) return;
  if (!filed.empty()) return replace(decision, failed, filed);
  decision.on(failed, [&] {
    settle(decision, Settlement::superseded);  // A person may have stopped it meanwhile.
    decision.emit(
        ask_a_person(decision.card(), "Repairs did not help, and the planner found no other way."));
  });
}

}  // namespace grid::rules
