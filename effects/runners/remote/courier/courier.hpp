#pragma once
// A job on a runner is, to the daemon, a local job whose program is its courier. That brings the
// worker up, takes the tree there, and passes on the job's output, its calls and what it changes.
// It outlives the daemon as any job does, and connects again when a connection breaks.

#include <string_view>

namespace grid::remote {

inline constexpr std::string_view courier_mode = "courier";

/// In its job's folder, with the descriptors that process/handover.hpp names.
[[noreturn]] void run_courier();

}  // namespace grid::remote
