#pragma once
// The two trees that lie between the base and the commit.

#include "effects/recognizer/read/diff.hpp"
#include "rules/proof/survey.hpp"

namespace grid::recognizer {

/// The commit's tests on the base's source.
std::vector<rules::FileEdit> edits_without_source(const Changes& changes);
/// The base's tests on the commit's source.
std::vector<rules::FileEdit> edits_for_old_tests(const Changes& changes);

/// Whether the tests cannot be built or started without a new file of source.
bool tests_need_a_new_file(const Changes& changes);

}  // namespace grid::recognizer
