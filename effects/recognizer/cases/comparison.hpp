#pragma once
// What became of each test of the base, and which are new.

#include "effects/recognizer/cases/test_cases.hpp"
#include "effects/recognizer/read/diff.hpp"
#include "rules/proof/survey.hpp"

namespace grid::recognizer {

using Fate = rules::DeclaredTest::Change;

struct ComparedTest {
  Fate fate = Fate::kept;
  const Change* change = nullptr;  // Of the file that `test` is in.
  TestCase test;                   // The base's if it is removed or renamed, else the commit's.
  /// A marker of the commit that can keep it from running, where the base had none.
  const Source* newly_marked = nullptr;
  std::uint32_t marker_line = 0;

  bool is_gone() const { return fate == Fate::removed || fate == Fate::renamed; }
  const Source& source() const { return is_gone() ? change->before : change->after; }
};

/// A new case that never runs is left out, as is a lost one that never ran.
std::vector<ComparedTest> compare_tests(const Changes& changes);

}  // namespace grid::recognizer
