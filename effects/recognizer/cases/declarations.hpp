#pragma once
// What each language's way of declaring a test tells of it.

#include "effects/recognizer/cases/test_cases.hpp"

namespace grid::recognizer {

/// The cases that are declared at `names`. What only looks like one is left out.
std::vector<TestCase> read_declarations(const Outline& outline, const std::vector<Span>& names);

/// A JavaScript string's value, from what stands between its quotes.
std::string unescaped(std::string_view literal);

}  // namespace grid::recognizer
