#pragma once

#include "effects/process/handover.hpp"

namespace grid {

/// The whole life of a supervisor. It takes over this process's signals and children.
/// False if the record could not be written.
bool supervise(const Order& order, SupervisorFiles files);

}  // namespace grid
