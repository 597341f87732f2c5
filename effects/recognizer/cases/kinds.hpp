#pragma once
// Telling tests from the product where a path alone misleads.

#include "effects/recognizer/read/diff.hpp"

namespace grid::recognizer {

/// Corrects the `kind` of the changed files by what they hold, and by what is around them.
Result<> settle_kinds(Diff& diff);

/// Whether the folder is the repository's root, or holds a package's manifest.
bool is_project_root(const Tree& tree, std::string_view folder);

}  // namespace grid::recognizer
