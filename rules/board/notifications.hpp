#pragma once

#include "events/schema/events.hpp"

namespace grid::rules {

/// What this event is to someone who is not watching, if anything.
std::optional<Notification> notification_of(const Event& event);

}  // namespace grid::rules
