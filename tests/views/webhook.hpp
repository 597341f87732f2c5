#pragma once

#include <mutex>
#include <thread>

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// An HTTP server on a free loopback port, which keeps the JSON that is posted to it.
class Webhook {
 public:
  static constexpr int never = 0;

  /// It answers with these statuses in turn, and then with the last.
  explicit Webhook(std::vector<int> statuses);
  ~Webhook();

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_) + "/hook/SECRET"; }
  /// Returns once there are at least that many.
  std::vector<Json> await_posts(std::size_t count) const;

 private:
  void serve(Fd connection);

  const std::vector<int> statuses_;
  Fd listener_;
  int port_ = 0;
  std::vector<Fd> unanswered_;
  mutable std::mutex mutex_;
  std::vector<Json> posts_;
  std::jthread thread_;
};

}  // namespace grid::test
