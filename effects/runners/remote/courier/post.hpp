#pragma once
// What a courier hears from this machine and tells it, whatever becomes of its connections.

#include "effects/process/child.hpp"

namespace grid::remote {

class Post {
 public:
  /// Call it before any thread is started. `served_port` is 0 unless the job is a server.
  static Result<Post> open(std::string runner, std::uint16_t served_port);

  /// Returns when `source` is readable, a signal or a caller comes, or at `limit`.
  void await(int source, Instant limit);
  /// Until then, or until a stop is first asked for.
  void pause(Duration span);

  bool is_told_to_stop();
  /// Whether the time that a stop allows is over.
  bool must_give_up();

  /// Someone who waits for the work to come home. Empty if there is none.
  Fd next_caller() const;
  /// A client of the job's server. Empty if there is none.
  Fd next_client() const;

  /// For the card's activity. Empty says that the wait is over.
  void say_waiting(const std::string& reason);

 private:
  std::string runner_;
  Fd signals_;
  Fd callers_;
  Fd clients_;
  std::optional<Instant> give_up_at_;
  std::string reason_;
};

}  // namespace grid::remote
