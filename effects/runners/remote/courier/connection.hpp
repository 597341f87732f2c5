#pragma once
// One command in a worker, which is its attendant.

#include "effects/runners/remote/hosts/host.hpp"
#include "effects/runners/remote/link/link.hpp"

namespace grid::remote {

/// Copies this program into a worker that is ready.
Result<> install_attendant(const Host& host, const WorkerSpec& worker);

class Connection {
 public:
  static Result<std::unique_ptr<Connection>> open(const Host& host, const WorkerSpec& worker);
  Connection(pid_t child, std::shared_ptr<Link> link, Fd errors)
      : child_(child), link_(std::move(link)), errors_(std::move(errors)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  const std::shared_ptr<Link>& link() const { return link_; }
  /// Gives the command a moment to end by itself.
  Finished close();
  /// Whether that is how a worker with no attendant answers.
  static bool lacks_attendant(const Finished& finished);

 private:
  pid_t child_;
  std::shared_ptr<Link> link_;
  Fd errors_;
};

/// A link that has been silent for so long is taken for broken.
inline constexpr Duration longest_silence = 3 * ping_interval;

}  // namespace grid::remote
