#pragma once
// The test cases in a file, and whether each would run.

#include "effects/recognizer/read/source.hpp"

namespace grid::recognizer {

struct TestCase {
  std::string name;
  std::uint32_t line = 0;
  std::uint32_t switched_off_at = 0;  // The line of the marker that keeps it from running.
};

/// In the order of their lines.
std::vector<TestCase> test_cases_in(const Source& source);

}  // namespace grid::recognizer
