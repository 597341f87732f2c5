// A mission begins, or is taken up again.

#include "rules/mission/launching.hpp"

#include <fmt/core.h>

#include "rules/board/blockers.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/card/moves.hpp"
#include "rules/card/stopping.hpp"
#include "rules/commands.hpp"
#include "rules/mission/policy.hpp"
#include "rules/mission/routes.hpp"

namespace grid::rules {
namespace {

Result<> check_room_in_background(Turn& turn, ProjectId project, CardId own) {
  std::vector<CardId> active = turn.ledger().background;
  std::erase_if(active, [&](CardId id) {
    return id == own || turn.neighbour(id)->project != project ||
           turn.on(id, [&] { return has_stopped(turn); });
  });
  const auto& settings = turn.project(project)->settings;
  if (active.empty() || !settings || active.size() < settings->max_active) return {};
  return refused("mission_active",
                 fmt::format("the project has a mission in the background already: {}",
                             name_cards(turn, active)),
                 "let it finish, end it with `gridctl daemon stop`, or raise daemon.max_active");
}

/// What a person must judge stays open. So does what may have happened outside, and cannot be
/// looked up.
bool goes_on_by_resuming(const Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  const bool broke_off =
      open.kind == CheckpointKind::human_action || open.kind == CheckpointKind::failure;
  if (broke_off && role_in(card) == Role::deliverer) return false;
  if (open.subject == Subject::work) return open.kind == CheckpointKind::failure;
  return open.subject == Subject::obstacle || open.subject == Subject::runtime ||
         open.subject == Subject::budget;
}

/// The rules ask again if the new mode wants them to.
bool depends_on_mode(const Card& card) {
  const Subject subject = card.checkpoint->subject;
  if (subject == Subject::wave) return is_in_autopilot(card);
  return subject == Subject::directive || subject == Subject::work ||
         (subject == Subject::plan && card.stage == Stage::prepare);
}

/// Unlike `retry`, it grants no fresh repairs.
Result<> take_up(Turn& turn, const ShellSettings& shell, bool has_new_mode) {
  if (!turn.card().is_on_its_way()) return {};
  if (!turn.card().is_being_delivered()) GRID_TRY(configure(turn, shell));
  if (turn.card().stop_at != Time{}) turn.emit(StopScheduled{});
  const Card& card = turn.card();
  if (!card.checkpoint) return {};
  if (goes_on_by_resuming(card)) {
    settle(turn, Settlement::retried);
  } else if (has_new_mode && depends_on_mode(card)) {
    settle(turn, Settlement::superseded);
  }
  return {};
}

Result<> take_up_family(Turn& turn, const ShellSettings& shell, bool has_new_mode) {
  for (const CardId id : turn.card().family()) {
    GRID_TRY(turn.on(id, [&] { return take_up(turn, shell, has_new_mode); }));
  }
  return {};
}

/// It is stopped like a mission, but has no policy that a flag could change.
Result<> resume_refinement(Turn& turn, const ResumeMission& action) {
  if (action.flags == PolicyFlags{}) return take_up_family(turn, action.shell, false);
  return refused("not_resumable", "a refinement is resumed without a mission's flags",
                 fmt::format("`gridctl card edit {}` changes its options", turn.card().id));
}

/// A mission that has stopped for a higher route may be resumed on that one.
bool asks_for_route_above(const Card& card, const PolicyFlags& flags) {
  if (!card.checkpoint || card.checkpoint->subject != Subject::route) return false;
  const RouteChoice choice = flags.route.value_or(card.mission->policy.route);
  return choice == RouteChoice::automatic ||
         name_of(choice) == name_of(*route_above(card.mission->route));
}

}  // namespace

Result<> describe_mission(Turn& turn, const Launch& launch, CardFiled& filed) {
  const Mission& mission = launch.mission;
  if (mission.background) GRID_TRY(check_room_in_background(turn, filed.project, 0));
  filed.mission = mission;
  filed.goal = launch.goal;
  if (!filed.difficulty) {
    filed.difficulty = difficulty_of(mission.complexity);
    filed.difficulty_is_suggested = true;  // The planner knows better.
  }
  if (mission.policy.commit == CommitPolicy::off) filed.options.delivery = Delivery::branch;
  return {};
}

Result<> handle(Turn& turn, const ResumeMission& action) {
  const Card& card = turn.card();
  if (card.errand == Errand::refine && card.is_on_its_way()) return resume_refinement(turn, action);
  if (!card.mission || card.stage == Stage::closed) {
    return refused("not_resumable", fmt::format("card {} is no unfinished mission", card.id),
                   card.mission ? "start another with `gridctl run GOAL`"
                                : fmt::format("use `gridctl retry {}`", card.id));
  }
  GRID_TRY(refuse_to_start(card));
  if (asks_for_route_above(card, action.flags)) {
    // The flags of now hold for the promotion, so the policy goes first.
    PolicyFlags unpinned = action.flags;
    if (unpinned.route != RouteChoice::automatic) unpinned.route.reset();
    const Note why{"A person resumed it.", card.checkpoint->message.quote};
    turn.emit(PolicySettled{
        GRID_TRY(resume_mission(*card.mission, unpinned, action.background)).mission});
    settle(turn, Settlement::approved);
    GRID_TRY(promote(turn, why));
  }
  const Mission before = *turn.card().mission;
  const Mission after = GRID_TRY(resume_mission(before, action.flags, action.background)).mission;
  if (after.background)
    GRID_TRY(check_room_in_background(turn, turn.card().project, turn.card().id));
  if (after != before) turn.emit(PolicySettled{after});
  if (after.policy.commit == CommitPolicy::off) {
    GRID_TRY(apply_changes(turn, {.delivery = Delivery::branch}));
  } else if (before.policy.commit == CommitPolicy::off) {
    GRID_TRY(apply_changes(turn, {.resets = {Override::delivery}}));
  }
  if (turn.card().stage == Stage::inbox) return start(turn, action.shell, "resumed by a person");
  return take_up_family(turn, action.shell, after.mode != before.mode);
}

}  // namespace grid::rules
