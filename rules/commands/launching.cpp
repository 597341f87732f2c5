// A mission begins, or is taken up again.

#include "rules/commands/launching.hpp"

#include <fmt/core.h>

#include "rules/capture/triage.hpp"
#include "rules/commands/editing.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/mission.hpp"
#include "rules/policy/roles.hpp"
#include "rules/stages/background.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/routes.hpp"

namespace grid::rules {
namespace {

/// What a person must judge stays open. So does what may have happened outside, and cannot be
/// looked up.
bool goes_on_by_resuming(const Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  const bool broke_off =
      open.kind == CheckpointKind::human_action || open.kind == CheckpointKind::failure;
  if (broke_off && role_in(card) == Role::deliverer) return false;
  if (open.subject == Subject::work) return open.kind == CheckpointKind::failure;
  return open.subject == Subject::obstacle || open.subject == Subject::commands ||
         open.subject == Subject::unlanded || open.subject == Subject::runtime ||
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
Result<> resume(Decision& decision, const ShellSettings& shell, bool has_new_mode) {
  if (!decision.card().is_active()) return {};
  if (!decision.card().is_being_delivered()) GRID_TRY(configure(decision, shell));
  if (decision.card().stop_at != Time{}) decision.emit(StopScheduled{});
  const Card& card = decision.card();
  if (!card.checkpoint) return {};
  if (goes_on_by_resuming(card)) {
    settle(decision, Settlement::retried);
  } else if (has_new_mode && depends_on_mode(card)) {
    settle(decision, Settlement::superseded);
  }
  return {};
}

Result<> resume_family(Decision& decision, const ShellSettings& shell, bool has_new_mode) {
  for (const CardId id : decision.card().family()) {
    GRID_TRY(decision.on(id, [&] { return resume(decision, shell, has_new_mode); }));
  }
  return {};
}

/// It is stopped like a mission, but has no policy that a flag could change.
Result<> resume_refinement(Decision& decision, const ResumeMission& action) {
  if (action.flags == PolicyFlags{}) return resume_family(decision, action.shell, false);
  return refused("not_resumable", "a refinement is resumed without a mission's flags",
                 fmt::format("`gridctl card edit {}` changes its options", decision.card().id));
}

/// A mission that has stopped for a higher route may be resumed on that one.
bool asks_for_route_above(const Card& card, const PolicyFlags& flags) {
  if (!card.checkpoint || card.checkpoint->subject != Subject::route) return false;
  const RouteChoice choice = flags.route.value_or(card.mission->policy.route);
  return choice == RouteChoice::automatic ||
         name_of(choice) == name_of(*route_above(card.mission->route));
}

}  // namespace

void describe_mission(const Launch& launch, CardFiled& filed) {
  const Mission& mission = launch.mission;
  filed.mission = mission;
  filed.goal = launch.goal;
  if (!filed.difficulty) {
    filed.difficulty = difficulty_of(mission.complexity);
    filed.difficulty_is_suggested = true;  // The planner knows better.
  }
  if (mission.policy.commit == CommitPolicy::off) filed.options.delivery = Delivery::branch;
}

Result<> handle(Decision& decision, const ResumeMission& action) {
  const Card& card = decision.card();
  if (card.errand == Errand::refine && card.is_active()) return resume_refinement(decision, action);
  if (!card.mission || card.stage == Stage::closed) {
    return refused("not_resumable", fmt::format("card {} is no unfinished mission", card.id),
                   card.mission ? "start another with `gridctl run GOAL`"
                                : fmt::format("use `gridctl retry {}`", card.id));
  }
  GRID_TRY(refuse_to_start(card));
  if (asks_for_route_above(card, action.flags)) {
    // The new flags hold for the promotion, so the policy goes first.
    PolicyFlags unpinned = action.flags;
    if (unpinned.route != RouteChoice::automatic) unpinned.route.reset();
    const Note why{"A person resumed it.", card.checkpoint->message.quote};
    decision.emit(PolicySettled{
        GRID_TRY(resume_mission(*card.mission, unpinned, action.background)).mission});
    settle(decision, Settlement::approved);
    GRID_TRY(promote(decision, why));
  }
  const Mission before = *decision.card().mission;
  const Mission after = GRID_TRY(resume_mission(before, action.flags, action.background)).mission;
  if (after != before) decision.emit(PolicySettled{after});
  if (after.policy.commit == CommitPolicy::off) {
    GRID_TRY(apply_changes(decision, {.delivery = Delivery::branch}));
  } else if (before.policy.commit == CommitPolicy::off) {
    GRID_TRY(apply_changes(decision, {.resets = {Override::delivery}}));
  }
  GRID_TRY(decision.card().stage == Stage::inbox
               ? start(decision, action.shell, "resumed by a person")
               : resume_family(decision, action.shell, after.mode != before.mode));
  queue_if_no_room(decision);
  return {};
}

}  // namespace grid::rules
