#pragma once
// The tests of the changed files, and what can be expected of a runner.

#include "effects/recognizer/cases/comparison.hpp"

namespace grid::recognizer {

Result<std::vector<rules::DeclaredTest>> declared_tests(const Tree& tip,
                                                        const std::vector<ComparedTest>& tests);

}  // namespace grid::recognizer
