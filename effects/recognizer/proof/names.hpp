#pragma once
// The names that a change brings into its source, and those that its tests use.

#include "effects/recognizer/cases/comparison.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {

/// The words of added and edited tests, and of all other new lines of tests and fixtures.
WordSet words_of_changed_tests(const Changes& changes, const std::vector<ComparedTest>& tests);

/// Whether one of `words` names something that the base's source lacks, or has in another form.
bool has_a_new_name(const WordSet& words, const Changes& changes);

}  // namespace grid::recognizer
