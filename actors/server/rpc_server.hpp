#pragma once

#include "actors/desk/desk.hpp"

namespace grid::actors {

/// Serves Cap'n Proto RPC on a listening socket, and ends the process when a client asks for that.
[[noreturn]] void serve_rpc(Fd listener, Desk& desk, const Services& services);

}  // namespace grid::actors
