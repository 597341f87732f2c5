#pragma once
// What a proxy is told. It travels in variables, since a command line is for all to read, and the
// proxy keeps them from the sandbox.

#include "effects/process/command.hpp"
#include "effects/sandbox/network/hosts.hpp"

namespace grid::network {

/// `grid-supervisor proxy PROGRAM [ARGUMENT...]`, where the program is or becomes bubblewrap.
inline constexpr std::string_view proxy_mode = "proxy";

/// The same for a sandbox that shares the machine's network, which is only watched.
inline constexpr std::string_view watch_mode = "watch";

/// What that bubblewrap must be told, after its other mounts. The proxy gives it the descriptors.
inline const std::vector<std::string> watch_options = {"--json-status-fd", "3"};
inline const std::vector<std::string> proxy_options = {
    "--unshare-net", "--json-status-fd", "3", "--block-fd", "4", "--ro-bind-data", "5",
    "/etc/hosts"};

/// Follows the reason on standard error if the program inside never ran.
inline constexpr std::string_view not_started_line = "grid-supervisor: the sandbox did not start\n";

/// Inside, the proxy and each allowed name have an address that starts so. The range is reserved
/// for networks that are connected to no other.
inline constexpr std::string_view stand_in_prefix = "198.18.";
inline const Endpoint proxy_endpoint = {"198.18.0.1", 28613};

struct ProxyOrder {
  std::vector<Endpoint> allowed;
  std::uint16_t served_port = 0;
  fs::path refusals;
  // The user's own, each empty if there is none.
  std::string http_proxy;
  std::string https_proxy;
  std::string no_proxy;
};

Environment encode_order(const ProxyOrder& order);
/// Removes it from `variables`. Without one, nothing is allowed.
ProxyOrder take_order(Environment& variables);

/// Where the proxy leaves the sandbox's /etc/hosts, by which its addresses can be understood.
inline fs::path names_beside(fs::path refusals) {
  return refusals += "-names";
}

}  // namespace grid::network
