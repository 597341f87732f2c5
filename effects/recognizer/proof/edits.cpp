#include "effects/recognizer/proof/edits.hpp"

#include <algorithm>

#include "effects/recognizer/cases/test_cases.hpp"
#include "effects/recognizer/proof/roles.hpp"
#include "effects/recognizer/read/hunks.hpp"
#include "effects/recognizer/read/rust.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

using Edits = std::vector<rules::FileEdit>;

bool goes_with_source(const Change& change, const Source& side) {
  const Role role = role_of(change, side);
  return role == Role::source || role == Role::companion;
}

bool has_a_new_path(const Change& change) {
  return change.is_new() || change.is_renamed();
}

bool is_readable_rust(const Change& change) {
  return change.after.language == Language::rust && !change.too_large;
}

bool adds_rust_with_tests(const Change& change) {
  return has_a_new_path(change) && is_readable_rust(change) &&
         goes_with_source(change, change.after) && !rust_test_items(change.after).empty();
}

/// The words of the changed settings and build files, which stay as the commit has them.
WordSet words_of_settings(const Changes& changes) {
  static const Pattern file = R"([\w.+-]+)";
  WordSet words;
  for (const Change& change : changes) {
    const Source& source = change.after;
    const bool is_prose = source.kind == FileKind::doc || source.kind == FileKind::lockfile;
    if (role_of(change, source) != Role::other || is_prose) continue;
    for (const std::string_view word : file.all_in(source.text)) words.emplace(word);
  }
  return words;
}

class OldTests {
 public:
  explicit OldTests(const Changes& changes) : settings_(words_of_settings(changes)) {
    static const Pattern module = R"(\bmod\s+(\w+)\s*;)";
    for (const Change& change : changes) {
      if (role_of(change, change.after) == Role::test) {
        adds_c_ = adds_c_ || (change.is_new() && change.after.language == Language::c);
      } else if (change.after.language == Language::rust) {
        for (const auto name : module.all_in(change.after.code)) settings_.emplace(name);
      }
    }
  }

  void add(const Change& change, Edits& edits) const {
    const bool was_test = role_of(change, change.before) == Role::test;
    const bool is_test = role_of(change, change.after) == Role::test;
    if (is_test && is_built_as_c(change.after)) return add_c(change, edits);
    if (was_test) edits.push_back({change.before.path, std::nullopt});
    // A new C test stays, and may read new data.
    const bool stays = adds_c_ && change.after.language == Language::none;
    if (is_test && has_a_new_path(change) && !stays) edits.push_back(taken_out(change.after));
    if (is_test || change.is_deleted() || !changes_inline_tests(change)) return;
    edits.push_back({change.after.path, splice_rust_tests(change.after, change.before)});
  }

 private:
  static bool is_built_as_c(const Source& source) {
    return source.language == Language::c && !is_sample(source.path);
  }

  /// Build files name these, so a new one stays, with what it may need of the helpers.
  void add_c(const Change& change, Edits& edits) const {
    if (change.is_new()) return;
    if (!change.is_renamed()) {
      if (!adds_c_ || !is_helper_that_grew(change)) edits.push_back({change.path(), std::nullopt});
    } else if (!change.too_large) {
      edits.push_back({change.path(), change.before.text});
    }
  }

  static bool is_helper_that_grew(const Change& change) {
    const bool is_helper =
        extension_of(change.path()).starts_with('h') || is_fixture(change.path());
    if (!is_helper || !test_cases_in(change.after).empty()) return false;
    const std::vector<Hunk> hunks = hunks_between(change.before, change.after);
    return std::all_of(hunks.begin(), hunks.end(),
                       [](const Hunk& one) { return one.before.empty(); });
  }

  /// Where something that stays names the file, it must exist.
  rules::FileEdit taken_out(const Source& source) const {
    const bool is_rust = source.language == Language::rust;
    const bool may_be_empty = source.language != Language::none && source.language != Language::go;
    const bool is_named = settings_.contains(file_name(source.path)) ||
                          (is_rust && settings_.contains(rust_module_name(source.path)));
    if (may_be_empty && is_named) return {source.path, ""};
    return {source.path, std::nullopt};
  }

  WordSet settings_;
  bool adds_c_ = false;
};

}  // namespace

Edits edits_without_source(const Changes& changes) {
  // The tests of a new Rust file are built only if the modules on the way to it are declared.
  const bool keeps_modules = std::any_of(changes.begin(), changes.end(), adds_rust_with_tests);
  const Taken taken = keeps_modules ? Taken::tests_and_modules : Taken::tests;
  Edits edits;
  for (const Change& change : changes) {
    const bool is_lost = change.is_deleted() || change.is_renamed();
    if (is_lost && goes_with_source(change, change.before)) {
      edits.push_back({change.before.path, std::nullopt});
    }
    if (!goes_with_source(change, change.after)) continue;
    rules::FileEdit edit{change.after.path, std::nullopt};
    if (has_a_new_path(change)) {
      if (keeps_modules && is_readable_rust(change) && !is_aside(edit.path)) {
        edit.text = splice_rust_tests({}, change.after, taken);
      }
    } else if (is_readable_rust(change) && (keeps_modules || changes_inline_tests(change))) {
      edit.text = splice_rust_tests(change.before, change.after, taken);
    }
    edits.push_back(std::move(edit));
  }
  return edits;
}

Edits edits_for_old_tests(const Changes& changes) {
  const OldTests old_tests(changes);
  Edits edits;
  for (const Change& change : changes) old_tests.add(change, edits);
  return edits;
}

bool tests_need_a_new_file(const Changes& changes) {
  const WordSet settings = words_of_settings(changes);
  return std::any_of(changes.begin(), changes.end(), [&](const Change& change) {
    return adds_rust_with_tests(change) ||
           (has_a_new_path(change) && goes_with_source(change, change.after) &&
            settings.contains(file_name(change.path())));
  });
}

}  // namespace grid::recognizer
