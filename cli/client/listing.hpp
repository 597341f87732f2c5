#pragma once

#include "cli/client/client.hpp"

namespace grid::cli {

/// Shows `take` each card that fits, the oldest first, while the daemon is still finding the next.
/// A large board is megabytes, which neither side then has to hold.
Result<> list_each(Client& client, const ListRequest& request,
                   const std::function<void(const CardView&)>& take);

}  // namespace grid::cli
