#pragma once
// The proxy of one job. It is the parent of the job's sandbox, stays in the machine's network, and
// listens only in the sandbox's. So it needs no daemon, and nothing else on the machine can use it.

#include "effects/sandbox/network/proxy/order.hpp"

namespace grid::network {

/// These run `command`, and end this process with its exit status.
[[noreturn]] void run_proxy(const std::vector<std::string>& command);
[[noreturn]] void run_watched(const std::vector<std::string>& command);

/// The same proxy with no sandbox, on a thread that lasts as long as the process.
void start_proxy_at(Fd socket, ProxyOrder order);

}  // namespace grid::network
