#pragma once
// Definitions: cards that stay in Inbox and file a run card each time that they fire.

#include "rules/state/decision.hpp"

namespace grid::rules {

/// Of the current card. A key that implies a cadence or a trigger sets it.
Result<> set_schedule(Decision& decision, const ScheduleChanges& changes);
/// It is a definition no longer.
void clear_schedule(Decision& decision);
/// Enters it among those that watch its project, or takes it off, if it has a trigger.
void list_trigger(Decision& decision, bool listed);

/// Fires what this event of the current card triggers, or makes room for.
void trigger_definitions(Decision& decision, const Event& event);

}  // namespace grid::rules
