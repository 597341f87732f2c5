#include "rules/mission/gaps.hpp"

#include <fmt/core.h>

#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/gates.hpp"

namespace grid::rules {
namespace {

constexpr std::uint32_t most_rounds = 3;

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
      card, fmt::format("Repairs and {} rounds of gap planning did not help.", most_rounds));
}

bool has_escalated(const Card& card) {
  return card.is_on_its_way() && card.progress.waves.escalated;
}

void show_plan_if_due(Turn& turn, Hazard hazard) {
  const Card& master = turn.card();
  if (hazard == Hazard::none) hazard = master.mission->course.hazard;
  if (hazard != Hazard::none) return turn.emit(ask_about_hazard(master, hazard));
  if (master.mission->mode != Mode::hands_on) return;
  turn.emit(numbered(master, {.kind = CheckpointKind::plan,
                              .subject = Subject::plan,
                              .message = {"The plan for the gaps is ready for your approval."}}));
}

void replace(Turn& turn, CardId failed, const std::vector<CardId>& successors) {
  for (const CardId id : open_subcards(turn)) {
    std::vector<CardId> blockers = turn.neighbour(id)->blocked_by;
    if (contains(successors, id) && blockers.empty()) {
      blockers = turn.neighbour(failed)->blocked_by;  // Which keeps it in that wave.
    } else if (std::erase(blockers, failed) > 0) {
      blockers.insert(blockers.end(), successors.begin(), successors.end());
    }
    if (blockers != turn.neighbour(id)->blocked_by)
      turn.on(id, [&] { turn.emit(BlockersSet{blockers}); });
  }
  turn.on(failed, [&] {
    relocate(turn, {.to = Stage::closed,
                    .reason = {"its masterplan has planned another way"},
                    .resolution = Resolution::dropped,
                    .keep_branch = true});
  });
}

}  // namespace

bool may_escalate_gaps(Turn& turn) {
  const Card& head = head_of(turn);
  return head.mission && head.mission->route == Route::pipeline && !head.subcards.empty() &&
         head.progress.waves.gap_rounds < most_rounds;
}

Due await_gap_plan(Turn& turn) {
  const Waves& waves = head_of(turn).progress.waves;
  const bool is_in_hand = waves.gaps && waves.gaps->card == turn.card().id;
  if (!is_in_hand && waves.gap_rounds >= most_rounds) return out_of_rounds(turn.card());
  return Hold{"waiting for its masterplan's planner, since its repairs are spent"};
}

Due plan_gaps(Turn& turn) {
  const Card& master = turn.card();
  const Waves& waves = master.progress.waves;
  if (waves.gaps) return admit(turn, Role::planner);
  if (waves.gap_rounds >= most_rounds) return has_escalated(master) ? out_of_rounds(master) : Due{};
  for (const CardId id : head_of(turn).family()) {
    if (has_escalated(*turn.neighbour(id))) return GapsTaken{waves.gap_rounds + 1, id};
  }
  return {};
}

void take_gap_plan(Turn& turn, const ReportFacts& report) {
  const CardId failed = turn.card().progress.waves.gaps->card;
  const bool is_of_a_subcard = failed != turn.card().id;
  const bool is_moot = is_of_a_subcard && !has_escalated(*turn.neighbour(failed));
  const std::vector<CardId> filed =
      is_moot ? std::vector<CardId>{} : file_subcards(turn, report.subcards);
  turn.emit(GapsPlanned{filed});
  if (!filed.empty()) show_plan_if_due(turn, report.hazard);
  if (!is_of_a_subcard || is_moot) return;
  if (!filed.empty()) return replace(turn, failed, filed);
  turn.on(failed, [&] {
    settle(turn, Settlement::superseded);  // A person may have stopped it meanwhile.
    turn.emit(
        ask_a_person(turn.card(), "Repairs did not help, and the planner found no other way."));
  });
}

}  // namespace grid::rules
