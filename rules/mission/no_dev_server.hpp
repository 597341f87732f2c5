#pragma once

namespace grid::rules {

/// Said by the rules where they can tell beforehand, and otherwise by the step that finds none.
inline constexpr const char* no_dev_server =
    "the project has no dev_server; set one with `gridctl config set dev_server CMD`";

}  // namespace grid::rules
