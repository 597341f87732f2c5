#pragma once
// A check that has something of every kind to show.

#include "events/schema/rpc.hpp"

namespace grid::test {

inline VerificationView rich_evidence() {
  return {.status = Status::clear,
          .confidence = 1,
          .tests = TestResult::known_failures,
          .commit = "0123456789abcdef",
          .evidence = EvidenceView{.summary = "THE_SUMMARY",
                                   .proving_tests = {"test_cart.py::test_total"},
                                   .flaky_tests = {"test_net.py::test_ping"},
                                   .failing_on_base = {"test_old.py::test_fax"},
                                   .changed_by_plan = {"test_tax.py"},
                                   .survivors = {{"cart.py", 3, "`<` became `<=`"}},
                                   .not_shown = {"lint, since there is none"}},
          .excused = {{FindingKind::tests_removed, "test_gift.py", 1, "gone", "The card asks"}}};
}

inline std::vector<FindingView> decided_findings() {
  return {{1, Severity::critical, "Overflow", "cart.py", 9, "", Choice::drop},
          {.number = 3, .severity = Severity::major, .title = "Slow", .choice = Choice::later}};
}

}  // namespace grid::test
