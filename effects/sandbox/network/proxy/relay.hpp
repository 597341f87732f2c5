#pragma once
// Carrying a connection's bytes to where they may go. kj reads and writes the heads of HTTP. Its
// server is of no use here: before version 1 it knows no CONNECT, nor an answer that simply ends.

#include <kj/compat/http.h>

#include "effects/sandbox/network/proxy/dialer.hpp"

namespace grid::network {

/// On a connection to the user's proxy, which from then on leads to `target`.
Dialed ask_for_tunnel(Stream proxy, const Upstream& upstream, const Endpoint& target);

/// Each client must outlive the promise that serves it.
class Relay {
 public:
  explicit Relay(Dialer& dialer);

  /// One request of a proxy's client: for a tunnel, or in plain HTTP.
  kj::Promise<void> serve_request(kj::AsyncIoStream& client);
  /// For a client that believes it has reached `target` itself.
  kj::Promise<void> forward(kj::AsyncIoStream& client, const Endpoint& target);
  /// For a client outside, of a server inside.
  kj::Promise<void> let_in(kj::AsyncIoStream& client, std::uint16_t port);

 private:
  struct Request;

  Result<Request> parse(std::string head) const;
  kj::Promise<void> serve_tunnel(kj::AsyncIoStream& client, const Endpoint& target);
  kj::Promise<void> serve_http(kj::AsyncIoStream& client, const Request& request);
  std::string head_for(const Request& request, const std::optional<Upstream>& upstream) const;
  /// Of what the client sends after the head, only `length` bytes are passed on, if that is given.
  kj::Promise<void> exchange(kj::AsyncIoStream& client, Dialed dialed, std::string head,
                             std::optional<std::uint64_t> length) const;
  kj::Promise<void> pass_answer(kj::AsyncIoStream& server, kj::AsyncIoStream& client) const;
  kj::Promise<void> turn_away(kj::AsyncIoStream& client, const Error& error) const;
  Dialed open_tunnel(const Endpoint& target);

  Dialer& dialer_;
  kj::HttpHeaderId proxy_authorization_;
  kj::HttpHeaderId proxy_connection_;
  kj::Own<kj::HttpHeaderTable> table_;
};

}  // namespace grid::network
