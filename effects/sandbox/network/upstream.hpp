#pragma once
// The user's own proxy.

#include "effects/platform/program.hpp"
#include "effects/sandbox/network/hosts.hpp"

namespace grid::network {

struct Upstream {
  Endpoint endpoint;
  std::string authorization;  // For the header Proxy-Authorization; empty without a login.
};

/// As the variables have them, each empty if there is none.
struct Proxies {
  std::string http;
  std::string https;
  std::string exempt;
};

/// From HTTPS_PROXY and its kin, in either case. Each comes from `others` only if `first` lacks it.
Proxies proxies_in(const Environment& first, const Environment& others);

/// A header's value, from the "USER:PASSWORD" of a URL.
std::string basic_authorization(std::string login);

/// From a value such as HTTPS_PROXY has. Nothing unless it is a proxy that speaks plain HTTP.
std::optional<Upstream> parse_upstream(std::string_view url);

/// Whether `no_proxy`, a value such as NO_PROXY has, says to go to `target` directly.
bool is_exempt(const Endpoint& target, std::string_view no_proxy);
/// That, or it is this machine.
bool goes_directly(const Endpoint& target, std::string_view no_proxy);

}  // namespace grid::network
