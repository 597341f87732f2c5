#pragma once
// The web board's door. Start here, then read routes.cpp.

#include <mutex>

#include "actors/desk/desk.hpp"
#include "actors/http/listener.hpp"

namespace grid::actors::http {

/// Listens on loopback once it has been asked to. Its port and token are kept in a file, so that an
/// open page finds the next daemon. Thread-safe.
class BoardServer {
 public:
  explicit BoardServer(Desk& desk) : desk_(desk) {}

  /// Listens where an earlier daemon did, if one did.
  void resume();
  /// Port 0 is the last one, or else any.
  Result<BoardAddress> open(std::uint16_t port);

 private:
  fs::path file() const { return desk_.site.home.daemon() / "board"; }
  Result<> listen(Fd socket, std::string token);

  Desk& desk_;
  std::mutex mutex_;
  std::optional<Listener> listener_;
  std::optional<Address> address_;
};

}  // namespace grid::actors::http
