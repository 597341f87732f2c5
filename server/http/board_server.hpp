#pragma once
// The web board's server. Start here, then read routes.cpp.

#include <mutex>

#include "server/dispatcher.hpp"
#include "server/http/listener.hpp"

namespace grid::server::http {

/// Listens on loopback once it has been asked to. Its port and token are kept in a file, so that an
/// open page finds the next daemon. Thread-safe.
class BoardServer {
 public:
  BoardServer(Dispatcher& dispatcher, const Home& home)
      : dispatcher_(dispatcher), file_(home.daemon() / "board") {}

  /// Listens where an earlier daemon did, if one did.
  void resume();
  /// Port 0 is the last one, or else any.
  Result<BoardAddress> open(std::uint16_t port);

 private:
  void listen(Fd socket, const Address& address);

  Dispatcher& dispatcher_;
  const fs::path file_;
  std::mutex mutex_;
  std::optional<Listener> listener_;
  std::optional<Address> address_;
};

}  // namespace grid::server::http
