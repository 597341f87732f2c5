#pragma once
// Connections that are carried over a link: a job's to the daemon, the proxy or a port of the
// daemon's machine, and those to a job's server.

#include <functional>
#include <map>

#include "effects/runners/remote/link/link.hpp"

namespace grid::remote {

/// These two stand where others name a port.
inline constexpr std::uint16_t to_the_daemon = 1;
inline constexpr std::uint16_t to_the_proxy = 2;

Result<Fd> listen_on_loopback(std::uint16_t port);
Result<Fd> listen_in(const fs::path& folder);
/// Empty if nobody listens.
Fd connect_to_loopback(std::uint16_t port);
/// Empty if nobody waits.
Fd accept_from(const Fd& listener);

/// Thread-safe, and no call waits for the link. Its end closes them all.
class Streams {
 public:
  /// Gives the connection for one that the other side opens. Empty refuses it.
  using Dial = std::function<Fd(std::uint16_t port)>;
  /// So that no number is used twice.
  enum class Numbers : std::uint32_t { even, odd };

  Streams(std::shared_ptr<Link> link, Numbers numbers, Dial dial);
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams();

  void carry(Fd socket, std::uint16_t port);
  void take(const StreamPiece& piece);

 private:
  class Carried;

  void add(std::uint32_t number, Fd socket, std::uint16_t port_to_ask_for);

  std::shared_ptr<Link> link_;
  Dial dial_;
  std::mutex mutex_;
  std::uint32_t next_;
  std::map<std::uint32_t, std::weak_ptr<Carried>> open_;
};

}  // namespace grid::remote
