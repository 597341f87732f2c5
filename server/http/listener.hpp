#pragma once

#include "events/support/files.hpp"
#include "server/http/guard.hpp"

namespace grid::server::http {

/// Speaks HTTP on a thread of its own, which sleeps while nobody is connected. Like the engine, it
/// must live as long as the process.
class Listener {
 public:
  explicit Listener(Handler handler);

  /// Takes connections from `socket`, in place of any earlier one. Thread-safe.
  void listen(Fd socket, const Address& address) const;

 private:
  class Loop;
  Loop* loop_;  // Owned by the thread.
};

}  // namespace grid::server::http
