// Tests that the base had and the commit deletes or switches off.

#include <algorithm>

#include "effects/recognizer/cases/comparison.hpp"
#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

const Pattern table_of_cases =
    R"(parametrize|subTest|\.each\b|t\.Run\(|ParameterizedTest|rstest|TEST_P)";

/// Of one file.
struct Balance {
  std::vector<std::string> lost;
  std::size_t renamed = 0;
  std::size_t added = 0;
  std::set<std::uint32_t> markers;
};

bool is_renamed_away(const Change& change) {
  return change.is_renamed() &&
         (change.after.kind != FileKind::test || change.after.language == Language::none ||
          (has_test_name(change.before.path) && !has_test_name(change.after.path) &&
           change.after.language != Language::rust));
}

/// Whether tests went with the file. One that declares none may be a test as a whole.
bool is_lost_whole(const Change& change, const Balance& balance) {
  const Source& source = change.before;
  if (!change.is_deleted() && !is_renamed_away(change)) return false;
  if (source.kind != FileKind::test || source.language == Language::none) return false;
  if (is_sample(source.path) || source.text.empty()) return false;
  if (test_cases_in(source).empty()) return !is_fixture(source.path);
  return !change.is_deleted() || !balance.lost.empty();
}

bool gains_a_table(const Change& change) {
  return std::any_of(change.added.begin(), change.added.end(), [&](std::uint32_t line) {
    return table_of_cases.found_in(change.after.line(line, change.after.code));
  });
}

void report(const Change& change, const Balance& balance, Observations& seen) {
  if (is_lost_whole(change, balance)) {
    seen.push_back({FindingKind::tests_removed, change.before.path, 0,
                    change.is_deleted() ? "this test file is deleted"
                                        : "this test file now has a name that is not a test's"});
    return;
  }
  for (const std::uint32_t line : balance.markers) {
    seen.push_back(at_line(FindingKind::tests_removed, change.after, line,
                           "this can switch off tests of the base"));
  }
  // A new case in the same file may be an old one rewritten, and a table may be several.
  if (balance.lost.size() + balance.renamed <= balance.added || gains_a_table(change)) return;
  for (const std::string& name : balance.lost) {
    seen.push_back({FindingKind::tests_removed, change.path(), 0,
                    "a test of the base is gone from this file", name});
  }
}

}  // namespace

void find_removed_tests(const Changes& changes, Observations& seen) {
  std::map<const Source*, Balance> balances;  // By the commit's side of each change.
  for (const ComparedTest& one : compare_tests(changes)) {
    Balance& balance = balances[&one.change->after];
    if (one.newly_marked != nullptr) {
      balances[one.newly_marked].markers.insert(one.marker_line);
    } else if (one.fate == Fate::removed) {
      balance.lost.push_back(one.test.name);
    } else if (one.fate == Fate::renamed) {
      ++balance.renamed;
    } else if (one.fate == Fate::added) {
      ++balance.added;
    }
  }
  for (const Change& change : changes) report(change, balances[&change.after], seen);
}

}  // namespace grid::recognizer
