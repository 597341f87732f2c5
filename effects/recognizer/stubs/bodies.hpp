#pragma once
// Whether a function only stands in for one.

#include "effects/recognizer/stubs/functions.hpp"

namespace grid::recognizer {

/// What is wrong with its body, and the way out; empty if it does work or is bare on purpose.
std::string_view fault_of(const Source& source, const Function& function);

}  // namespace grid::recognizer
