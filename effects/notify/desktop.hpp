#pragma once

#include "effects/notify/notice.hpp"
#include "effects/process/command.hpp"

namespace grid::notify {

/// A pop-up and a sound, as far as they are wanted, `environment` is that of a desktop session, and
/// its PATH has the programs. Blocks for some seconds at most.
void tell_desktop(const Notice& notice, const Environment& environment);

}  // namespace grid::notify
