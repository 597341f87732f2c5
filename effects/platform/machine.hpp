#pragma once
// What the machine has, and what programs have used of it.

#include "events/support/files.hpp"

namespace grid::os {

// Both are what this process may use, which in a container is less than there is.
std::size_t usable_cores();
std::uint64_t usable_memory();

struct Usage {
  Duration cpu{};
  std::uint64_t memory = 0;  // The most bytes that one process held.
};
/// Of the children that have been reaped, and of those that they reaped.
Usage usage_of_children();

/// How many processes of this one's control group were killed for lack of memory.
std::uint64_t kills_for_memory();
/// As `uname -m` says it.
std::string processor();

}  // namespace grid::os
