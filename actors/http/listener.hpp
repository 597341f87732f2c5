#pragma once

#include <memory>

#include "actors/http/guard.hpp"
#include "events/files.hpp"

namespace grid::actors::http {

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

}  // namespace grid::actors::http
