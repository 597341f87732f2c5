#pragma once
// Looking at all that a folder holds, which a set-up may have made. No link is followed.

#include <sys/stat.h>

#include <functional>

#include "events/support/files.hpp"

namespace grid::warm {

using Paths = std::vector<std::string>;

enum class Onward { enter, skip };
/// Is given a path from the root. A failure ends the walk.
using Visitor = std::function<Result<Onward>(const std::string&, const struct stat&)>;

/// Visits `paths`, and all below them, in an order that depends only on their names.
Result<> walk(const fs::path& root, const Paths& paths, const Visitor& visit);

/// Sorted. Nothing if there is no such folder.
Paths names_in(const fs::path& folder);

}  // namespace grid::warm
