#include "rules/scoring.hpp"

#include <algorithm>

namespace grid::rules {
namespace {

using enum FindingKind;

bool is_warning(FindingKind kind) {
  return kind == todo || kind == new_dependency || kind == schema_change || kind == outside_plan;
}

/// Every factor counts, whatever became of the others.
int points(const Evidence& evidence) {
  const auto free_of = [&](std::initializer_list<FindingKind> kinds) {
    return !any_of_kind(evidence.findings, kinds);
  };
  const bool tests_pass =
      evidence.tests == TestResult::passed || evidence.tests == TestResult::flaky;
  int total = 0;
  if (tests_pass && free_of({task_failed})) total += 30;
  if (free_of({stub, thin})) total += 25;
  if (free_of({missing, unwired})) total += 20;
  if (free_of({todo})) total += 10;
  if (free_of({new_dependency, schema_change, outside_plan})) total += 10;
  if (evidence.tests != TestResult::none) total += 5;
  return total;
}

Status status_of(const Verification& found) {
  if (any_of_kind(found.gaps, {conflict_marker, tests_removed, secret, unreadable})) {
    return Status::critical_anomaly;
  }
  if (!found.gaps.empty()) return Status::gaps_found;
  const bool untested =
      found.tests == TestResult::none || found.tests == TestResult::failed_on_base_too;
  return untested ? Status::partial : Status::clear;
}

}  // namespace

Verification score(const Evidence& evidence, Excuses excuses) {
  Verification found{.confidence = points(evidence) / 100.0,
                     .tests = evidence.tests,
                     .commit = evidence.commit,
                     .base = evidence.base,
                     .is_empty = any_of_kind(evidence.findings, {empty_diff}),
                     .has_ui = evidence.has_ui};
  const bool red_is_excused = excuses.red_base && evidence.tests == TestResult::failed_on_base_too;
  for (const Finding& finding : evidence.findings) {
    if (finding.kind == empty_diff && excuses.empty_diff) continue;
    if (excuses.undoing && (finding.kind == tests_removed || finding.kind == stub)) continue;
    if (finding.kind == guarded) {
      found.guarded.push_back(finding.file);
    } else if (is_warning(finding.kind) || (finding.kind == tests_failed && red_is_excused)) {
      found.warnings.push_back(finding);
    } else {
      found.gaps.push_back(finding);
    }
  }
  found.status = status_of(found);
  return found;
}

bool any_of_kind(const std::vector<Finding>& findings, std::initializer_list<FindingKind> kinds) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return contains(kinds, finding.kind); });
}

bool guards_the_user(FindingKind kind) {
  using enum FindingKind;
  return contains(std::array{empty_diff, conflict_marker, tests_removed, secret, guarded}, kind);
}

bool has_gaps(const Verification& verification) {
  return !verification.gaps.empty();
}

}  // namespace grid::rules
