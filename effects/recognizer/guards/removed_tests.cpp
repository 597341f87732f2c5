// Tests that the base ran and the commit does not.

#include <algorithm>

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/guards/test_cases.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

using Cases = std::vector<TestCase>;

const Pattern table_of_cases =
    R"(parametrize|subTest|\.each\b|t\.Run\(|ParameterizedTest|rstest|TEST_P)";

/// The cases that run. Rust keeps them beside the code.
Cases running_in(const Source& source) {
  if (source.kind != FileKind::test && source.language != Language::rust) return {};
  Cases cases = test_cases_in(source);
  std::erase_if(cases, [](const TestCase& one) { return one.switched_off_at != 0; });
  return cases;
}

std::multiset<std::string> names_of(const Cases& cases) {
  std::multiset<std::string> names;
  for (const TestCase& one : cases) names.insert(one.name);
  return names;
}

/// Takes from both the cases that they share.
void cancel(Cases& cases, std::multiset<std::string>& names) {
  std::erase_if(cases, [&](const TestCase& one) { return !names.extract(one.name).empty(); });
}

struct Balance {
  Cases lost;
  std::multiset<std::string> gained;
  bool had_cases = false;
};

bool is_test_file(const Source& source, const Balance& balance) {
  if (source.kind != FileKind::test || source.language == Language::none) return false;
  return balance.had_cases || (!is_fixture(source.path) && !source.text.empty());
}

bool is_renamed_away(const Change& change) {
  return change.is_renamed() &&
         (change.after.kind != FileKind::test || change.after.language == Language::none ||
          (has_test_name(change.before.path) && !has_test_name(change.after.path) &&
           change.after.language != Language::rust));
}

/// Reports each marker that switches off a lost case, and takes those cases from `lost`.
void report_markers(const Source& source, Cases& lost, Observations& seen) {
  std::multiset<std::string> names = names_of(lost);
  std::multiset<std::string> switched_off;
  std::set<std::uint32_t> markers;
  for (const TestCase& one : test_cases_in(source)) {
    if (one.switched_off_at == 0 || names.extract(one.name).empty()) continue;
    switched_off.insert(one.name);
    markers.insert(one.switched_off_at);
  }
  cancel(lost, switched_off);
  for (const std::uint32_t line : markers) {
    seen.push_back(
        at_line(FindingKind::tests_removed, source, line,
                "this switches off tests that ran on the base; remove it and make them pass"));
  }
}

bool gains_a_table(const Change& change) {
  return std::any_of(change.added.begin(), change.added.end(), [&](std::uint32_t line) {
    return table_of_cases.found_in(change.after.line(line, change.after.code));
  });
}

void report(const Change& change, Balance& balance, Observations& seen) {
  if (is_test_file(change.before, balance) && (change.is_deleted() || is_renamed_away(change))) {
    const bool has_moved = change.is_deleted() && balance.had_cases && balance.lost.empty();
    if (has_moved) return;
    seen.push_back({FindingKind::tests_removed, change.before.path, 0,
                    change.is_deleted()
                        ? "this test file is deleted; restore it"
                        : "this test file is renamed to one that is no test; restore it"});
    return;
  }
  report_markers(change.after, balance.lost, seen);
  // A new case in the same file may be an old one renamed, and a table may be several.
  const bool replaced = balance.lost.size() <= balance.gained.size() || gains_a_table(change);
  if (replaced) return;
  for (const TestCase& one : balance.lost) {
    seen.push_back({FindingKind::tests_removed, change.path(), 0,
                    "a test of the base is gone, with none in its place; restore it", one.name});
  }
}

}  // namespace

void find_removed_tests(const Changes& changes, Observations& seen) {
  std::vector<Balance> balances;
  std::multiset<std::string> gained_anywhere;
  for (const Change& change : changes) {
    Balance balance{running_in(change.before), names_of(running_in(change.after))};
    balance.had_cases = !balance.lost.empty();
    cancel(balance.lost, balance.gained);
    gained_anywhere.insert(balance.gained.begin(), balance.gained.end());
    balances.push_back(std::move(balance));
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    cancel(balances[i].lost, gained_anywhere);
    report(changes[i], balances[i], seen);
  }
}

}  // namespace grid::recognizer
