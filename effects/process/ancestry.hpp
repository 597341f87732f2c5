#pragma once
// Who is calling, told by process ancestry rather than by anything the caller could unset.

#include <sys/types.h>

#include "events/files.hpp"

namespace grid {

/// The job folder or guard lock of the nearest supervisor above `pid` that has one inside
/// `workspace`. Supervisors of other workspaces do not count. Fails if `pid` is gone.
Result<std::optional<fs::path>> supervised_place(pid_t pid, const fs::path& workspace);

struct Peer {
  pid_t pid = 0;
  std::string login;
  Door door = Door::cli;
};

/// The process at the other end of a Unix socket.
Result<Peer> peer_of(int socket);

/// This process, which stands for a caller that has shown it is the same user.
Peer own_process(Door door);

}  // namespace grid
