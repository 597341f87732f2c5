#include "effects/recognizer/read/paths.hpp"

#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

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

const std::pair<std::string_view, Words> other_extensions[] = {
    {"--", "lua luau hs elm purs sql adb ads vhd vhdl lean"},
    {"#", "ex exs pl pm r jl nim cr tcl ps1 psm1 coffee gd awk fish pyx raku"},
    {"//", "zig d v sv sol fs fsx ml re res gleam odin hx vala pas kts inl ipp tpp"},
    {"%", "erl hrl"},
    {";", "clj cljs cljc lisp el scm rkt asm"},
    {"!", "f90 f95 f03"},
    {"'", "vb"},
};

const Words lockfiles =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum "
    "packages.lock.json gradle.lockfile Package.resolved";
const Words vendored_folders =
    "node_modules vendor vendored third_party third-party site-packages .venv .yarn __pycache__";
const Words generated_folders = "dist generated __generated__ .next";
const Pattern generated_name =
    R"(.*(?:\.(?:min|bundle|gen|generated|pb|pb\.gw|g|capnp)\.[\w+]+|_(?:pb2|pb2_grpc|gen|generated))"
    R"(\.\w+|\.(?:map|svg))|gradlew|mvnw)";

const Words test_folders = "test tests __tests__ spec specs e2e cypress test-d";
const Words fixture_folders =
    "testdata test_data fixtures __fixtures__ __mocks__ __snapshots__ testutil testutils "
    "test-data test-fixtures test_fixtures testfixtures";
const Words snapshot_folders = "snapshots golden goldens";
const Pattern snapshot_name = R"(.+\.(?:snap|snapshot|ambr|golden|(?:golden|approved)\.\w+))";
const Pattern test_setup_name = R"(conftest\.py|(?:setupTests|(?:jest|vitest)[.-]setup)\.\w+)";
const Words helper_folders = "support helpers utils mocks data";
const Words helper_names =
    "__init__ conftest helper helpers utils util setup spec_helper test_helper";
const Pattern test_name =
    R"(tests?(?:[-_].*)?\.\w+|.*[-_.](?:test|tests|unittest)\.\w+|.*(?:\.spec|\.cy|\.test-d|\.e2e-spec)\.\w+|)"
    R"(.*_spec\.(?:rb|lua|cr)|.*\.bats|(?:.+Tests?|.*[a-z0-9]IT|Test[A-Z].*)\.(?:java|kt|cs|scala|swift|php|cpp))";

const Words doc_folders = "doc docs documentation";
const Words doc_extensions = "md markdown mdx rst adoc txt org tex";
const Pattern doc_name = "(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES|TODO)";
const Pattern settings_text = R"(CMakeLists\.txt|.*(?:requirements|constraints|conanfile).*\.txt)";
const Pattern build_name =
    R"((?:GNUm|M|m)akefile(?:\.\w+)?|CMakeLists\.txt|meson\.build|BUILD(?:\.bazel)?|pom\.xml|)"
    R"(.*\.(?:cmake|mk|gradle|gradle\.kts|csproj|rake|gemspec)|Cargo\.toml|go\.mod|package\.json|)"
    R"(tsconfig.*\.json|pyproject\.toml|(?:pytest|tox)\.ini|(?:nox|conan|fab)file\.py|)"
    R"(build\.zig|mix\.exs|magefile\.go|Package\.swift|Rakefile|configure|(?:autogen|bootstrap)\.sh|)"
    R"((?i:gulpfile|gruntfile)\..*|\.\w+rc(?:\.\w+)?|karma\.conf\.\w+|)"
    R"((?:babel|eslint|jest|next|nuxt|playwright|postcss|prettier|rollup|svelte|tailwind|tsup|vite|)"
    R"(vitest|webpack)\.(?:[\w-]+\.)*config\.(?:[\w-]+\.)*\w+)";

/// Maven and Gradle keep the product there, whatever its packages and classes are called.
bool is_in_main_source_set(std::string_view path) {
  static const Pattern main_set = "(?:^|/)(src/main/)(?:java|kotlin|scala|groovy|resources)/";
  const std::string_view found = main_set.first_in(path);
  return !found.empty() && test_folder_of(path.substr(0, found.data() - path.data())).empty();
}

bool belongs_to_tests(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::string_view folder = test_folder_of(path);
  if (is_in_main_source_set(path) || is_vendored(folder.empty() ? path : folder)) return false;
  if (is_sample(path) || snapshot_name.matches(name) || test_setup_name.matches(name)) return true;
  if (is_vendored(path) || settings_text.matches(name) || doc_name.matches(stem_of(name))) {
    return false;
  }
  if (has_test_name(path)) return true;
  // Among tests, prose is what they expect; under "specs" or "docs" it is only prose.
  if (doc_extensions.has(lower_ascii(extension_of(path)))) {
    if (file_name(folder).starts_with("spec") || doc_folders.has_folder_of(folder)) return false;
  }
  return !folder.empty() ||
         (snapshot_folders.has_folder_of(path) && language_of(path) == Language::none);
}

}  // namespace

std::string_view comment_mark_of(std::string_view path) {
  const std::string extension = lower_ascii(extension_of(path));
  for (const auto& [mark, known] : other_extensions) {
    if (known.has(extension)) return mark;
  }
  return {};
}

Language language_of(std::string_view path) {
  const std::string extension = lower_ascii(extension_of(path));
  for (const auto& [language, known] : extensions) {
    if (known.has(extension)) return language;
  }
  return comment_mark_of(path).empty() ? Language::none : Language::other;
}

FileKind kind_of(std::string_view path) {
  const std::string_view name = file_name(path);
  if (lockfiles.has(name) || name.ends_with(".lock")) return FileKind::lockfile;
  if (belongs_to_tests(path)) return FileKind::test;
  if (is_vendored(path) || generated_folders.has_folder_of(path) || generated_name.matches(name)) {
    return FileKind::generated;
  }
  if (settings_text.matches(path) || name == "CMakeLists.txt") return FileKind::settings;
  if (doc_extensions.has(lower_ascii(extension_of(path))) || doc_name.matches(name)) {
    return FileKind::doc;
  }
  // Deeper down, a folder called docs is as likely to be part of the product.
  if (doc_folders.has(path.substr(0, path.find('/')))) return FileKind::doc;
  return language_of(path) == Language::none ? FileKind::settings : FileKind::source;
}

bool has_test_name(std::string_view path) {
  return language_of(path) != Language::none && test_name.matches(file_name(path));
}

bool is_fixture(std::string_view path) {
  return is_sample(path) || (kind_of(path) == FileKind::test &&
                             (helper_names.has(stem_of(path)) ||
                              (helper_folders.has_folder_of(path) && !has_test_name(path))));
}

bool is_sample(std::string_view path) {
  return fixture_folders.has_folder_of(path);
}

std::string_view test_folder_of(std::string_view path) {
  for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
    const std::string name = lower_ascii(file_name(path.substr(0, end)));
    if (test_folders.has(name) || fixture_folders.has(name)) return path.substr(0, end);
  }
  return {};
}

bool is_build_file(std::string_view path) {
  return build_name.matches(file_name(path));
}

bool is_vendored(std::string_view path) {
  return vendored_folders.has_folder_of(path);
}

std::string_view folder_of(std::string_view path) {
  const auto slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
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
