#pragma once
// How each test stood in a check. The log keeps it as text, so that it can be read and erased: a
// line such as "failed tests/test_cart.py::test_total" for each, and below that its output,
// indented.

#include "events/schema/rpc.hpp"
#include "rules/proof/inquiry.hpp"

namespace grid {

/// Of a very large suite, the tests that matter most.
TestList list_tests(const rules::Conclusion& found);

std::string write_test_list(const TestList& list);
/// Passes over what it cannot read, such as the mark of an erased text.
TestList read_test_list(std::string_view text);

}  // namespace grid
