#include "effects/recognizer/cases/kinds.hpp"

#include <algorithm>

#include "effects/recognizer/cases/test_cases.hpp"
#include "effects/recognizer/read/rust.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/recognizer/stubs/functions.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

/// Whether most of a file that is not named as a test is cases that assert something.
bool is_plainly_tests(const Source& source) {
  static const Pattern asserts = R"(\b(?:assert\w*|expect|raises|t\.(?:Error|Fatal)f?)\b)";
  if (source.language != Language::python && source.language != Language::script &&
      source.language != Language::go) {
    return false;
  }
  std::size_t size = 0;
  const std::vector<TestCase> cases = test_cases_in(source);
  for (const TestCase& one : cases) {
    if (asserts.found_in(one.body.in(source.code))) size += one.whole.end - one.whole.begin;
  }
  if (size == 0) return false;
  // A function that is no case may be the product, with its tests written beside it.
  for (const Function& function : functions_in(source)) {
    static const Pattern helper = "(?i)^(?:_|test|set_?up|tear_?down)";
    const auto holds_it = [&](const TestCase& one) { return one.whole.holds(function.begin); };
    if (!helper.found_in(function.name) && function.header.find("fixture") == nowhere &&
        std::none_of(cases.begin(), cases.end(), holds_it)) {
      return false;
    }
  }
  return 4 * size >= squeezed(source.code)->size();
}

class Sorter {
 public:
  explicit Sorter(const Tree& tree) : tree_(tree), modules_(tree) {}

  Result<> settle(Source& source) {
    if (source.language == Language::none) return {};
    if (source.kind == FileKind::source) {
      if (GRID_TRY(is_only_for_tests(source))) source.kind = FileKind::test;
    } else if (source.kind == FileKind::test) {
      if (GRID_TRY(is_product(source))) source.kind = FileKind::source;
    }
    return {};
  }

 private:
  Result<bool> is_only_for_tests(const Source& source) {
    static const Pattern whole_file = R"((?m)^#!\[cfg\(test\)\])";
    if (source.language != Language::rust) return is_plainly_tests(source);
    if (whole_file.found_in(source.code)) return true;
    return GRID_TRY(modules_.declaration_of(source.path)).is_for_tests;
  }

  Result<bool> is_product(const Source& source) {
    static const Pattern only_for_tests =
        R"(.*(?:_test\.go|\.(?:test|spec|cy|test-d)\.\w+|\.bats)|conftest\.py|.*(?i:setup).*)";
    static const Words doubtful_folders = "test spec specs e2e fixtures testutil testutils";
    if (only_for_tests.matches(file_name(source.path))) return false;
    const std::string_view folder = test_folder_of(source.path);
    if (!folder.empty() && !doubtful_folders.has(lower_ascii(file_name(folder)))) return false;
    if (source.language == Language::rust) {
      const auto declaration = GRID_TRY(modules_.declaration_of(source.path));
      const bool is_all_cases = has_test_name(source.path) && !test_cases_in(source).empty();
      return declaration.is_found && !declaration.is_for_tests && !is_all_cases &&
             (folder.empty() || !is_project_root(tree_, folder_of(folder)));
    }
    if (!test_cases_in(source).empty()) return false;
    if (folder.empty()) return is_shipped(source);
    return is_product_folder(folder, source);
  }

  bool is_package(std::string_view folder) const {
    return tree_.find(resolve(folder, "__init__.py")) != nullptr;
  }

  bool is_product_folder(std::string_view folder, const Source& source) {
    const bool is_spec = file_name(folder).starts_with("spec");
    if (source.language == Language::go) return is_spec && !is_sample(source.path);
    if (is_project_root(tree_, folder_of(folder))) return false;
    if (!test_folder_of(std::string_view(source.path).substr(folder.size() + 1)).empty())
      return false;
    if (is_spec) return !has_test_name(source.path);
    // A package of a library, such as its tools for its users' tests.
    if (!is_package(folder_of(folder)) || !is_package(folder)) return false;
    const std::vector<const Entry*> files = tree_.at(folder);
    return std::none_of(files.begin(), files.end(),
                        [](const Entry* file) { return has_test_name(file->path); });
  }

  /// Of a file that is named like a test, declares none, and lies among the source.
  Result<bool> is_shipped(const Source& source) {
    static const Words plain_names = "test tests";
    if (source.language == Language::go) return true;
    const std::string_view stem = stem_of(source.path);
    if (plain_names.has(stem) || ++searches_ > most_searches) return false;
    if (source.language == Language::python && is_package(folder_of(source.path))) return true;
    const std::vector<const Entry*> users = GRID_TRY(tree_.mentioning({std::string(stem)}));
    return std::any_of(users.begin(), users.end(), [&](const Entry* user) {
      return kind_of(user->path) == FileKind::source && !is_build_file(user->path) &&
             language_of(user->path) == source.language && source.language != Language::shell;
    });
  }

  static constexpr int most_searches = 20;
  const Tree& tree_;
  RustModules modules_;
  int searches_ = 0;
};

}  // namespace

bool is_project_root(const Tree& tree, std::string_view folder) {
  constexpr std::string_view manifests[] = {"package.json", "pyproject.toml", "setup.py",
                                            "Cargo.toml",   "go.mod",         "pom.xml",
                                            "build.gradle", "Gemfile",        "composer.json"};
  return folder.empty() || std::any_of(std::begin(manifests), std::end(manifests), [&](auto name) {
           return tree.find(resolve(folder, name)) != nullptr;
         });
}

Result<> settle_kinds(Diff& diff) {
  Sorter base(diff.base);
  Sorter tip(diff.tip);
  for (Change& change : diff.changes) {
    GRID_TRY(base.settle(change.before));
    GRID_TRY(tip.settle(change.after));
    if (change.before.path != change.after.path) continue;
    // No edit turns source into a test, nor a test that loses its cases into source.
    if (change.after.kind == FileKind::test || change.before.kind == FileKind::test) {
      const bool was_empty = trim(change.before.code).empty();
      if (was_empty) change.before.kind = change.after.kind;
      change.after.kind = change.before.kind;
    }
  }
  return {};
}

}  // namespace grid::recognizer
