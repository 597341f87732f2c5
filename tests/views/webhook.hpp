#pragma once

#include <mutex>
#include <thread>

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// An HTTP server on a free loopback port, which keeps what is posted to it. It passes for a proxy
/// too.
class Webhook {
 public:
  static constexpr int never = 0;

  struct Habits {
    std::string retry_after;
    std::uint16_t tunnel_port;  // Where on loopback any CONNECT leads.
  };
  struct Request {
    std::string head;
    std::string body;
  };

  /// It answers with these statuses in turn, and then with the last.
  explicit Webhook(std::vector<int> statuses, Habits habits = {});
  ~Webhook();

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  std::string url() const { return "http://" + address() + "/hook/SECRET"; }
  /// Returns once there are at least that many.
  std::vector<Request> await_requests(std::size_t count) const;
  /// The same, for their JSON.
  std::vector<Json> await_posts(std::size_t count) const;

 private:
  void serve(Fd connection);
  /// Returns the status for it.
  int keep(Request request);

  const std::vector<int> statuses_;
  const Habits habits_;
  Fd listener_;
  int port_ = 0;
  std::vector<Fd> unanswered_;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::jthread thread_;
};

}  // namespace grid::test
