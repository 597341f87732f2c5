#pragma once
// A worker's end of a link. There is one attendant for each connection, and the job needs none.

#include <string_view>

namespace grid::remote {

inline constexpr std::string_view attendant_mode = "attend";

/// Talks to a courier on standard input and output.
[[noreturn]] void run_attendant();

}  // namespace grid::remote
