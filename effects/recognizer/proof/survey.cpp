#include "effects/recognizer/proof/survey.hpp"

#include <algorithm>

#include "effects/recognizer/cases/kinds.hpp"
#include "effects/recognizer/proof/declared.hpp"
#include "effects/recognizer/proof/edits.hpp"
#include "effects/recognizer/proof/mutants/mutants.hpp"
#include "effects/recognizer/proof/names.hpp"
#include "effects/recognizer/proof/roles.hpp"
#include "effects/recognizer/read/hunks.hpp"

namespace grid::recognizer {
namespace {

struct Measured {
  const Change* change = nullptr;
  std::uint32_t first_line = 0;
  std::size_t lines = 0;
};

std::uint32_t first_differing_line(const Change& change) {
  const std::string& before = change.before.text;
  const std::string& after = change.after.text;
  const auto end = std::mismatch(before.begin(), before.end(), after.begin(), after.end()).second;
  return change.after.line_at(static_cast<std::size_t>(end - after.begin()));
}

Measured measure(const Change& change) {
  Measured measured{&change};
  const std::vector<Hunk> hunks = hunks_between(change.before, change.after);
  for (const Hunk& hunk : hunks) {
    measured.lines += hunk.before.end - hunk.before.first + hunk.after.end - hunk.after.first;
  }
  if (change.is_deleted()) return measured;
  const std::uint32_t line = hunks.empty() ? first_differing_line(change) : hunks[0].after.first;
  measured.first_line = std::max(1U, std::min(line, change.after.line_count()));
  return measured;
}

/// The largest first.
std::vector<Measured> changed_sources(const Changes& changes) {
  std::vector<Measured> sources;
  for (const Change& change : changes) {
    if (changes_source(change)) sources.push_back(measure(change));
  }
  std::stable_sort(sources.begin(), sources.end(),
                   [](const Measured& a, const Measured& b) { return a.lines > b.lines; });
  return sources;
}

}  // namespace

Result<rules::Survey> survey(Diff diff) {
  GRID_TRY(settle_kinds(diff));
  const Changes& changes = diff.changes;
  rules::Survey found;
  for (const Change& change : changes) {
    if (change.is_renamed()) found.changed_paths.push_back(change.before.path);
    found.changed_paths.push_back(change.path());
  }
  std::vector<const Change*> to_mutate;
  for (const Measured& source : changed_sources(changes)) {
    found.sources.push_back({source.change->path(), source.first_line});
    if (role_of(*source.change, source.change->after) == Role::source) {
      to_mutate.push_back(source.change);
    }
  }
  if (!found.sources.empty()) found.without_source = edits_without_source(changes);
  found.old_tests = edits_for_old_tests(changes);

  const std::vector<ComparedTest> tests = compare_tests(changes);
  const WordSet tested = words_of_changed_tests(changes, tests);
  found.tests = GRID_TRY(declared_tests(diff.tip, tests));
  found.tests_use_new_names = tests_need_a_new_file(changes) || has_a_new_name(tested, changes);
  found.mutants = mutants_of(to_mutate, tested);
  return found;
}

Result<rules::Survey> survey(const git::Repo& repo, const std::string& base,
                             const std::string& commit) {
  return survey(GRID_TRY(read_diff(repo, base, commit)));
}

}  // namespace grid::recognizer
