#pragma once

namespace grid::cli {

/// While one exists, the first Ctrl+C is only noted. A second ends the process as usual.
class InterruptCatcher {
 public:
  InterruptCatcher();
  InterruptCatcher(const InterruptCatcher&) = delete;
  InterruptCatcher& operator=(const InterruptCatcher&) = delete;
  ~InterruptCatcher();
};

/// Whether there has been a Ctrl+C since the last call.
bool take_interrupt();

}  // namespace grid::cli
