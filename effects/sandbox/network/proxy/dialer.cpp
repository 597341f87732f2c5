#include "effects/sandbox/network/proxy/dialer.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "events/support/text.hpp"

namespace grid::network {
namespace {

constexpr unsigned owned = kj::LowLevelAsyncIoProvider::TAKE_OWNERSHIP;
constexpr std::size_t most_refusals = 50;
/// For an address that is not the last, such as one of IPv6 where that leads nowhere.
constexpr kj::Duration brief_patience = 4 * kj::SECONDS;
constexpr kj::Duration full_patience = 60 * kj::SECONDS;

/// Of a host that needs no look-up.
std::vector<std::string> plain_addresses(const std::string& host) {
  if (host == localhost) return {"127.0.0.1", "::1"};
  return {host};
}

/// A static program cannot load the machine's name services, so getent asks them.
Result<pid_t> start_look_up(const std::string& host, const Fd& out) {
  const Fd null = GRID_TRY(open_file("/dev/null", O_RDWR));
  return start_child({.argv = {"getent", "ahosts", host}, .folder = "/"}, null.get(), out.get(),
                     null.get());
}

std::vector<std::string> addresses_in(std::string_view answer) {
  std::vector<std::string> addresses;
  for (const std::string_view line : lines_of(answer)) {
    const auto address = canonical_address(line.substr(0, line.find(' ')));
    if (address && !contains(addresses, *address)) addresses.push_back(*address);
  }
  return addresses;
}

Result<Stream> unreachable(const Endpoint& target, const std::string& reason) {
  return failed("unreachable", "cannot reach " + spell(target) + ": " + reason);
}

}  // namespace

Dialed Dialer::inward(const Endpoint& target) {
  if (inside_ == nullptr) return outward(target);
  return connect(Side::inside, plain_addresses(target.host), target);
}

Dialed Dialer::outward(const Endpoint& target) {
  const Permission permission = permission_for(target, order_.allowed);
  if (permission == Permission::none) return Result<Stream>(refuse(entry_for(target)));
  // The addresses that are judged are the very ones that are used.
  return resolve(target.host).then([this, target, permission](Addresses addresses) -> Dialed {
    if (permission == Permission::elsewhere && !addresses.empty()) {
      std::erase_if(addresses, leads_to_this_machine);
      if (addresses.empty()) return Result<Stream>(refuse(spell(target)));
    }
    return connect(Side::outside, std::move(addresses), target);
  });
}

std::optional<Upstream> Dialer::upstream_for(const Endpoint& target, Traffic traffic) const {
  if (permission_for(target, order_.allowed) == Permission::none) return std::nullopt;
  if (goes_directly(target, order_.no_proxy)) return std::nullopt;
  return parse_upstream(traffic == Traffic::http ? order_.http_proxy : order_.https_proxy);
}

Dialed Dialer::reach(const Upstream& upstream) {
  return resolve(upstream.endpoint.host).then([this, at = upstream.endpoint](Addresses addresses) {
    return connect(Side::outside, std::move(addresses), at);
  });
}

kj::Promise<Dialer::Addresses> Dialer::resolve(const std::string& host) {
  if (host == localhost || canonical_address(host)) return plain_addresses(host);
  Result<os::Pipe> pipe = os::make_pipe();
  const Result<pid_t> getent = pipe ? start_look_up(host, pipe->write) : Failure(pipe.error());
  if (!getent) return Addresses{};
  auto answer = io_.wrapInputFd(pipe->read.release(), owned);
  auto text = answer->readAllText();
  return text.attach(kj::mv(answer)).then([pid = *getent](const kj::String& lines) {
    reap(pid);
    return addresses_in(lines.cStr());
  });
}

Dialed Dialer::connect(Side side, Addresses addresses, const Endpoint& target) {
  if (addresses.empty()) return unreachable(target, "the name is not known");
  const SocketAddress address({addresses.front(), target.port});
  addresses.erase(addresses.begin());
  const int family = address.storage.ss_family;
  Fd socket = side == Side::inside ? std::move(inside_->open_sockets({family}).front())
                                   : open_socket(family);
  const int yes = 1;
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);

  auto attempt = kj::evalNow([&] {
    return io_.wrapConnectingSocketFd(socket.release(), address.get(), address.size, owned);
  });
  return io_.getTimer()
      .timeoutAfter(addresses.empty() ? full_patience : brief_patience, kj::mv(attempt))
      .then([](Stream stream) -> Dialed { return Result<Stream>(kj::mv(stream)); },
            [this, side, addresses, target](kj::Exception&& failure) -> Dialed {
              if (addresses.empty()) return unreachable(target, failure.getDescription().cStr());
              return connect(side, addresses, target);
            });
}

Failure Dialer::refuse(const std::string& entry) {
  if (refused_.size() < most_refusals && refused_.insert(entry).second) {
    if (const Result<Fd> log = open_file(order_.refusals, O_WRONLY | O_CREAT | O_APPEND)) {
      write_all(log->get(), entry + "\n");
    }
  }
  return refused("host_refused", "Grid's sandbox does not allow " + entry,
                 "a person can add it to the setting allow_hosts");
}

}  // namespace grid::network
