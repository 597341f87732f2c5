#pragma once

#include "cli/context.hpp"

namespace grid::cli {

/// Types of events, or families of them, that a replay stops at.
struct Breakpoints {
  std::vector<std::string> types;

  bool stop_at(const Frame& frame) const;
};

/// The end of the frame's batch.
Moment moment_after(const Frame& frame);

/// Lets a person walk through the frames from `start`, until they quit or their input ends.
void step_through(Context& context, const Timeline& timeline, std::size_t start,
                  Breakpoints breakpoints);

}  // namespace grid::cli
