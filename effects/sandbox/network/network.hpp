#pragma once
// A sandbox's network: its own loopback, and a proxy to the hosts that are allowed.

#include "effects/process/command.hpp"

namespace grid::network {

struct Reach {
  std::vector<std::string> allowed;  // Entries as in `allow_hosts`.
  /// A server inside on this port is reached from the machine at 127.0.0.1. 0 is none.
  std::uint16_t served_port = 0;
  fs::path refusals;  // For `refused_hosts`. It must be out of the run's reach; empty keeps none.
  Environment user;   // With credentials, for the password of their proxy.
};

/// How a sandbox is started so that it has that reach.
struct Enclosure {
  std::vector<std::string> launcher;  // Before all else on the command line.
  std::vector<std::string> options;   // For bubblewrap, after its mounts.
  Environment variables;              // They replace the program's. A trial needs none.
};

/// The variables that may name the user's own proxy.
inline const std::vector<std::string> proxy_settings = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
                                                        "http_proxy", "https_proxy", "all_proxy"};

/// That proxy is the one that the variables of the `run` name, or else the user's. Fails with the
/// code "no_sandbox" if it cannot be used.
Result<Enclosure> enclose(const Reach& reach, const Environment& run);

/// The same reach for a job on a runner, whose courier is the proxy.
struct Tunnel {
  Environment order;                    // For the proxy.
  Environment variables;                // For the job, which finds the proxy on its own loopback.
  std::vector<std::uint16_t> forwards;  // The allowed ports of this machine.
};
Result<Tunnel> tunnel_for(const Reach& reach, const Environment& run, std::uint16_t port);

}  // namespace grid::network
