#pragma once
// The test cases in a file, and whether each would run.

#include "effects/recognizer/read/outline.hpp"

namespace grid::recognizer {

struct TestCase {
  std::string name;
  std::uint32_t line = 0;
  std::string group;  // The classes, modules or suites around it.
  Span whole;         // With its decorators.
  Span body;
  bool is_surely_run = false;         // As far as its own file tells.
  std::uint32_t switched_off_at = 0;  // The line of a marker that can keep it from running.
  bool never_runs = false;            // That marker has no condition.
};

/// In the order of their lines.
std::vector<TestCase> test_cases_in(const Source& source);

}  // namespace grid::recognizer
