#pragma once
// The evidence on a commit in words, the same wherever it is shown.

#include "events/schema/work.hpp"

namespace grid {

/// "3 new tests fail without this change; the base's 412 pass; 7 of 8 mutants caught; lint clean"
std::string describe_evidence(const Proof& proof, TestResult tests);

/// What was not shown, and why: "no mutant was tried, for want of time".
std::string_view describe(Omission omission);

/// "old-tests-fail:tests/test_cart.py", by which an excuse is given and accepted.
std::string name_of(const GapName& gap);

}  // namespace grid
