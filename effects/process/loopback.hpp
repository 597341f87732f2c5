#pragma once
// A server of the project's own, on this machine's loopback address.

#include "events/error.hpp"

namespace grid {

/// One that nothing listens on just now.
Result<std::uint16_t> free_port();
/// Whether it gives any answer to an HTTP request within `patience`.
bool answers_http(std::uint16_t port, Duration patience);

}  // namespace grid
