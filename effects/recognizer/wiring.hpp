#pragma once
// Whether one file uses another. A mention in a comment is no use.

#include "effects/recognizer/read/tree.hpp"

namespace grid::recognizer {

/// False for entry points, tests, docs, settings and whatever a framework finds by itself.
bool needs_a_user(const Source& file, const Tree& tree);

/// Any file that uses it holds one of these.
std::vector<std::string> clues_to(const Source& file);

bool uses(const Source& user, const Source& file, const Tree& tree);

}  // namespace grid::recognizer
