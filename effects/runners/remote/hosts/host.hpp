#pragma once
// A worker is where one card's jobs run: two containers, or a pod with two. Its host is whatever
// makes, finds and ends it, by the user's own program.

#include <memory>

#include "effects/process/command.hpp"
#include "events/schema/transport.hpp"

namespace grid::remote {

using Words = std::vector<std::string>;

struct Standing {
  enum class Is {
    absent,
    coming,
    ready,
    ended,
    out_of_reach,  // So nothing is known of it.
  };
  Is is = Is::absent;
  std::string reason;
};

/// Its calls block. A failure is one that waiting would not mend.
class Host {
 public:
  virtual ~Host() = default;

  virtual Result<Standing> look() = 0;
  /// Does not wait for a scheduler. Its standing is `absent` if nothing was made.
  virtual Result<Standing> create() = 0;
  /// With both its parts, if it can be reached.
  virtual void remove() = 0;
  /// Runs `command` in a worker that was last seen ready, with standard input and output.
  virtual Program program_for(const Words& command) const = 0;
};

/// `tools` has the variables for the user's podman, docker or kubectl.
std::unique_ptr<Host> host_of(const WorkerSpec& worker, const Environment& tools);

}  // namespace grid::remote
