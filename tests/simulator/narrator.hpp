#pragma once

#include <fmt/core.h>

#include "tests/simulator/simulation.hpp"

namespace grid::test {

/// Counts what happens, and tells of it if the trial asks for a trace.
struct Narrator {
  void count(const std::string& what) { ++tally[what]; }

  void note(const std::string& what) {
    count(what);
    say("{}", what);
  }

  template <class... Values>
  void say(fmt::format_string<Values...> format, Values&&... values) const {
    if (trace != nullptr)
      *trace << steps << ' ' << fmt::format(format, std::forward<Values>(values)...) << '\n';
  }

  Tally& tally;
  std::ostream* trace = nullptr;
  std::size_t steps = 0;
};

}  // namespace grid::test
