#pragma once
// The evidence on a commit in words, the same wherever it is shown.

#include "events/schema/work.hpp"

namespace grid {

/// "3 new tests fail without this change; the base's 412 pass; 7 of 8 mutants caught; lint clean"
/// It counts the gaps too. Without a proof, as in an older log, it says what the tests came to.
std::string describe_evidence(const Verification& found);

/// "src/cart.py:3: the reason"
std::string finding_phrase(const std::string& file, std::uint32_t line, std::string_view reason);

/// "tests passed"
std::string_view describe(TestResult tests);

/// A run that shows something by failing, so that its failure is no fault.
bool is_meant_to_fail(Purpose purpose);

/// What was not shown, and why: "lint, since the project has no check_commands".
std::string_view describe(Omission omission);

/// "old-tests-fail:tests/test_cart.py", by which an excuse is given and accepted.
std::string name_of(const GapName& gap);

}  // namespace grid
