#pragma once
// Which lines of code took the place of which. Comments and empty lines are passed over.

#include "effects/recognizer/read/source.hpp"

namespace grid::recognizer {

struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;  // Past the last.

  bool empty() const { return first == end; }
};

struct Hunk {
  LineRange before;
  LineRange after;
};

/// In the order of their lines.
std::vector<Hunk> hunks_between(const Source& before, const Source& after);

/// Those of them that do more than a formatter would.
std::vector<Hunk> rewrites_between(const Source& before, const Source& after);

}  // namespace grid::recognizer
