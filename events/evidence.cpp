#include "events/evidence.hpp"

#include <algorithm>

#include "events/support/text.hpp"

namespace grid {
namespace {

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return std::to_string(count) + " " + std::string(count == 1 ? one : many);
}

std::string describe_new_tests(const Proof& proof) {
  if (proof.proving.count > 0)
    return counted(proof.proving.count, "new test fails", "new tests fail") +
           " without this change";
  return proof.fails_without ? "the tests fail without this change" : "";
}

/// Whether a test of the base's may be missing from those that pass.
bool leaves_some_out(const Verification& found) {
  const auto is_about_them = [](const Finding& gap) {
    using enum FindingKind;
    return gap.kind == old_tests_fail || gap.kind == tests_missing || gap.kind == tests_removed;
  };
  return found.proof->failing_on_base.count > 0 || !found.proof->changed_by_plan.empty() ||
         std::any_of(found.gaps.begin(), found.gaps.end(), is_about_them) ||
         std::any_of(found.excused.begin(), found.excused.end(), is_about_them);
}

std::string describe_suite(const Verification& found) {
  const Proof& proof = *found.proof;
  const TestResult tests = found.tests;
  if (tests == TestResult::none) return "no tests ran";
  if (tests == TestResult::failed) return "the tests fail";
  if (tests == TestResult::failed_on_base_too) return "the tests fail, as on the base";
  if (proof.runners.empty()) {
    const std::string passing = proof.fails_without ? "they pass with it" : "the tests pass";
    return tests == TestResult::flaky ? passing + " at the second try" : passing;
  }
  if (proof.base_passed > 0 && leaves_some_out(found))
    return counted(proof.base_passed, "of the base's tests passes", "of the base's tests pass");
  if (proof.base_passed == 1) return "the base's only test passes";
  if (proof.base_passed > 0) return "the base's " + std::to_string(proof.base_passed) + " pass";
  return counted(proof.passed, "test passes", "tests pass");
}

std::string describe_mutants(const Proof& proof) {
  if (proof.mutants_tried == 0) return {};
  return std::to_string(proof.mutants_caught) + " of " +
         counted(proof.mutants_tried, "mutant", "mutants") + " caught";
}

std::string describe_checks(const Proof& proof) {
  if (proof.checks == 0) return {};
  if (proof.checks_passed == proof.checks) return "lint clean";
  const bool is_no_worse = proof.checks_passed + proof.checks_failing_on_base == proof.checks;
  return is_no_worse ? "lint fails as on the base" : "lint fails";
}

std::string if_any(std::size_t count, std::string_view one, std::string_view many) {
  return count == 0 ? "" : counted(count, one, many);
}

}  // namespace

std::string describe_evidence(const Verification& found) {
  if (!found.proof) return std::string(describe(found.tests));
  const Proof& proof = *found.proof;
  std::vector<std::string> parts{
      if_any(found.gaps.size(), "gap", "gaps"),
      describe_new_tests(proof),
      describe_suite(found),
      if_any(proof.failing_on_base.count, "fails as on the base", "fail as on the base"),
      if_any(proof.flaky.count, "is flaky", "are flaky"),
      describe_mutants(proof),
      describe_checks(proof),
      if_any(found.excused.size(), "gap excused", "gaps excused")};
  std::erase(parts, "");
  return join(parts, "; ");
}

std::string_view describe(TestResult tests) {
  switch (tests) {
    case TestResult::passed:
      return "tests passed";
    case TestResult::flaky:
      return "tests passed only on a second try";
    case TestResult::failed:
      return "tests failed";
    case TestResult::failed_on_base_too:
      return "tests failed, as they do on the base";
    case TestResult::known_failures:
      return "only tests that fail on the base failed";
    case TestResult::none:
      break;
  }
  return "no tests";
}

std::string finding_phrase(const std::string& file, std::uint32_t line, std::string_view reason) {
  if (file.empty()) return std::string(reason);
  return file + (line == 0 ? "" : ":" + std::to_string(line)) + ": " + std::string(reason);
}

bool is_meant_to_fail(Purpose purpose) {
  return purpose == Purpose::without_source || purpose == Purpose::mutant;
}

std::string_view describe(Omission omission) {
  switch (omission) {
    case Omission::no_test_command:
      return "that the work runs, since the project has no test command";
    case Omission::exit_status_only:
      return "results test by test, since no known runner reported: only the exit status counts";
    case Omission::no_baseline:
      return "that all the base's tests ran, since the base could not be tested to the end";
    case Omission::proof_off:
      return "that the tests prove the change, since proof is off";
    case Omission::no_new_test_needed:
      return "that a test needs the change, since a chore or a trivial goal needs none";
    case Omission::no_source_changed:
      return "that a test needs the change, since no source changed";
    case Omission::nothing_to_mutate:
      return "that the tests notice wrong code, since no mutant could be made and run";
    case Omission::no_time_for_mutants:
      return "what the tests make of the mutants for which no time was left";
    case Omission::no_check_commands:
      return "lint, since the project has no check_commands";
    case Omission::tests_fail_first:
      return "that the tests prove the change, since they must first run and pass";
  }
  return {};
}

std::string name_of(const GapName& gap) {
  const std::string kind(name_of(gap.kind));
  return gap.file.empty() ? kind : kind + ":" + gap.file;
}

}  // namespace grid
