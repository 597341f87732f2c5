#pragma once
// Definitions: cards that stay in Inbox and file a run card each time that they fire.

#include "rules/turn.hpp"

namespace grid::rules {

/// Of the card in hand. A key that implies a cadence or a trigger sets it.
Result<> set_schedule(Turn& turn, const ScheduleChanges& changes);
/// Enters it among those that watch its project, or takes it off, if it has a trigger.
void list_trigger(Turn& turn, bool listed);

/// Fires what this event of the card in hand triggers, or makes room for.
void set_off_definitions(Turn& turn, const Event& event);

}  // namespace grid::rules
