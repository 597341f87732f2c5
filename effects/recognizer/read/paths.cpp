#include "effects/recognizer/read/paths.hpp"

#include "effects/recognizer/read/words.hpp"
#include "events/text.hpp"

namespace grid::recognizer {
namespace {

const std::pair<Language, Words> extensions[] = {
    {Language::python, "py pyw"},
    {Language::script, "js jsx mjs cjs ts tsx mts cts vue svelte astro"},
    {Language::go, "go"},
    {Language::rust, "rs"},
    {Language::c, "c h cc cpp cxx hh hpp hxx m mm cu"},
    {Language::java, "java kt cs scala groovy swift dart php"},
    {Language::ruby, "rb rake"},
    {Language::shell, "sh bash zsh bats"},
    {Language::markup, "html htm erb ejs hbs jinja j2 twig"},
    {Language::style, "css scss sass less"},
};

const Words lockfiles =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum "
    "packages.lock.json gradle.lockfile Package.resolved";
const Words vendored_folders =
    "node_modules vendor vendored third_party third-party site-packages .venv .yarn __pycache__";
const Words generated_folders = "dist generated __generated__ .next";
const Pattern generated_name =
    R"(.*(?:\.(?:min|bundle|gen|generated|pb|pb\.gw|g|capnp)\.[\w+]+|_(?:pb2|pb2_grpc|gen|generated))"
    R"(\.\w+|\.(?:map|snap|svg))|gradlew|mvnw)";

const Words test_folders = "test tests __tests__ spec specs e2e cypress";
const Words fixture_folders =
    "testdata test_data fixtures __fixtures__ __mocks__ __snapshots__ testutil testutils";
const Words helper_folders = "support helpers utils mocks data";
const Words helper_names =
    "__init__ conftest helper helpers utils util setup spec_helper test_helper";
const Pattern test_name =
    R"(tests?(?:[-_].*)?\.\w+|.*[-_.](?:test|tests|unittest)\.\w+|.*(?:\.spec|\.cy)\.\w+|)"
    R"(.*_spec\.rb|.*\.bats|(?:.+Tests?|.*[a-z0-9]IT|Test[A-Z].*)\.(?:java|kt|cs|scala|swift|php|cpp))";

const Words doc_folders = "doc docs documentation";
const Words doc_extensions = "md markdown mdx rst adoc txt org tex";
const Pattern doc_name = "(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES|TODO)";
const Pattern settings_text = R"(CMakeLists\.txt|.*(?:requirements|constraints|conanfile).*\.txt)";

}  // namespace

Language language_of(std::string_view path) {
  const std::string extension = lower_ascii(extension_of(path));
  for (const auto& [language, known] : extensions) {
    if (known.has(extension)) return language;
  }
  return Language::none;
}

FileKind kind_of(std::string_view path) {
  const std::string_view name = file_name(path);
  if (lockfiles.has(name) || name.ends_with(".lock")) return FileKind::lockfile;
  if (is_vendored(path) || generated_folders.has_folder_of(path) || generated_name.matches(name)) {
    return FileKind::generated;
  }
  if (settings_text.matches(path) || name == "CMakeLists.txt") return FileKind::settings;
  if (fixture_folders.has_folder_of(path)) return FileKind::test;
  if (doc_extensions.has(lower_ascii(extension_of(path))) || doc_name.matches(name)) {
    return FileKind::doc;
  }
  if (test_folders.has_folder_of(path) || has_test_name(path) || name == "conftest.py") {
    return FileKind::test;
  }
  // Deeper down, a folder called docs is as likely to be part of the product.
  if (doc_folders.has(path.substr(0, path.find('/')))) return FileKind::doc;
  return language_of(path) == Language::none ? FileKind::settings : FileKind::source;
}

bool has_test_name(std::string_view path) {
  return language_of(path) != Language::none && test_name.matches(file_name(path));
}

bool is_fixture(std::string_view path) {
  return fixture_folders.has_folder_of(path) ||
         (kind_of(path) == FileKind::test &&
          (helper_names.has(stem_of(path)) ||
           (helper_folders.has_folder_of(path) && !has_test_name(path))));
}

bool is_vendored(std::string_view path) {
  return vendored_folders.has_folder_of(path);
}

std::string_view folder_of(std::string_view path) {
  const auto slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const auto dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string_view extension_of(std::string_view path) {
  const std::string_view rest = file_name(path).substr(stem_of(path).size());
  return rest.empty() ? rest : rest.substr(1);
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || folder == ".") return true;
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string resolve(std::string_view folder, std::string_view relative) {
  const std::string whole = std::string(folder) + "/" + std::string(relative);
  std::vector<std::string> steps;
  for (const std::string_view step : split(whole, '/')) {
    if (step == ".." && !steps.empty()) {
      steps.pop_back();
    } else if (!step.empty() && step != ".") {
      steps.emplace_back(step);
    }
  }
  return join(steps, "/");
}

}  // namespace grid::recognizer
