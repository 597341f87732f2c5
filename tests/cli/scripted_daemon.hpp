#pragma once

#include <mutex>
#include <thread>

#include "events/home.hpp"
#include "events/schema/rpc.hpp"

namespace grid::test {

/// Listens as a workspace's daemon, and answers each call with the next line of a script.
class ScriptedDaemon {
 public:
  /// Where there is no reply, and past the script's end, the connection is dropped.
  using Script = std::vector<std::optional<Reply>>;

  ScriptedDaemon(const Home& home, Script script);
  ~ScriptedDaemon();

  std::vector<Request> requests() const;
  /// Records the request, and gives its line of the script.
  std::optional<Reply> answer(Request request);

 private:
  Script script_;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  Fd listener_;
  std::thread thread_;
};

}  // namespace grid::test
