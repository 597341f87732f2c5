#pragma once
// The one place where the proxy decides whom it connects to, and does so.

#include <kj/async-io.h>

#include <set>

#include "effects/sandbox/network/proxy/order.hpp"
#include "effects/sandbox/network/proxy/sockets.hpp"
#include "effects/sandbox/network/upstream.hpp"

namespace grid::network {

using Stream = kj::Own<kj::AsyncIoStream>;
/// What the allow-list forbids is an error of the kind `refused`.
using Dialed = kj::Promise<Result<Stream>>;

enum class Traffic { http, tunnel };

class Dialer {
 public:
  /// Without an `inside`, loopback is this machine's, and so has to be allowed.
  Dialer(kj::LowLevelAsyncIoProvider& io, const ProxyOrder& order, const Inside* inside)
      : io_(io), order_(order), inside_(inside) {}

  /// To the sandbox's own loopback.
  Dialed inward(const Endpoint& target);
  /// To an allowed host, directly.
  Dialed outward(const Endpoint& target);

  /// The user's proxy, if `target` is allowed and is to be reached through it.
  std::optional<Upstream> upstream_for(const Endpoint& target, Traffic traffic) const;
  Dialed reach(const Upstream& upstream);

 private:
  enum class Side { inside, outside };
  using Addresses = std::vector<std::string>;

  kj::Promise<Addresses> resolve(const std::string& host);
  /// Tries each address in turn.
  Dialed connect(Side side, Addresses addresses, const Endpoint& target);
  Failure refuse(const std::string& entry);

  kj::LowLevelAsyncIoProvider& io_;
  const ProxyOrder& order_;
  const Inside* inside_;
  std::set<std::string> refused_;
};

}  // namespace grid::network
