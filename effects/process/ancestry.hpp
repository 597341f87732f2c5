#pragma once
// Who is calling, told by process ancestry rather than by anything the caller could unset.

#include <sys/types.h>

#include <memory>
#include <mutex>

#include "events/home.hpp"

namespace grid {

/// The job folder or guard lock of the nearest supervisor above `pid` that has one inside
/// `workspace`. Supervisors of other workspaces do not count. Fails if `pid` is gone.
Result<std::optional<fs::path>> supervised_place(pid_t pid, const fs::path& workspace);

/// Whoever is at the other end of one connection.
class Peer {
 public:
  Peer() = default;
  Peer(pid_t pid, std::string login, Door door) : login(std::move(login)), door(door), pid_(pid) {}

  /// Its `supervised_place`. That is looked up once for it and all its copies: a process cannot
  /// come under a supervisor later, and one that outlives its supervisor must not become a person.
  /// Thread-safe.
  Result<std::optional<fs::path>> place_in(const Home& home) const;

  std::string login;
  Door door = Door::cli;

 private:
  struct Origin {
    std::mutex mutex;
    bool is_known = false;
    std::optional<fs::path> place;
  };

  pid_t pid_ = 0;
  std::shared_ptr<Origin> origin_ = std::make_shared<Origin>();
};

/// The process at the other end of a Unix socket.
Result<Peer> peer_of(int socket);

/// This process, which stands for a caller that has shown it is the same user.
Peer own_process(Door door);

}  // namespace grid
