#pragma once

#include "cli/context.hpp"

namespace grid::cli {

/// Returns once the daemon has gone, with its status from before. It need not have been running.
Result<ServerStatus> stop_daemon(Context& context, const ServerStopRequest& request);

}  // namespace grid::cli
