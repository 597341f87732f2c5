#pragma once
// What each changed file is to the proof.

#include "effects/recognizer/read/diff.hpp"

namespace grid::recognizer {

enum class Role {
  source,     // A test could be asked for it.
  companion,  // It goes with the source, but needs no test: generated code, stubs, examples.
  test,       // Or a fixture or a snapshot.
  other,      // Settings, build files, docs and data; also the side that lacks the file.
};

/// `side` is the change's `before` or its `after`.
Role role_of(const Change& change, const Source& side);

/// Whether source differs. In Rust, test items do not count.
bool changes_source(const Change& change);
/// Whether a file of Rust source differs in its test items.
bool changes_inline_tests(const Change& change);

/// In a folder that the test command may well leave alone: examples, benchmarks, tools.
bool is_aside(std::string_view path);

}  // namespace grid::recognizer
