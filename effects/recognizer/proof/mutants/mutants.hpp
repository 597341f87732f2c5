#pragma once
// Small faults in the changed lines, which a test of those lines should notice.

#include "effects/recognizer/read/diff.hpp"
#include "effects/recognizer/read/words.hpp"
#include "rules/proof/survey.hpp"

namespace grid::recognizer {

inline constexpr std::size_t most_mutants = 24;

/// The most telling first. Functions that are named in `tested` are preferred.
std::vector<rules::Mutant> mutants_of(const std::vector<const Change*>& sources,
                                      const WordSet& tested);

}  // namespace grid::recognizer
