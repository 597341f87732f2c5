#include "effects/git/screen/junk.hpp"

#include <deque>
#include <map>

#include "effects/pattern.hpp"

namespace grid::git {
namespace {

using enum Nuisance;

struct Rule {
  Nuisance kind;
  std::string_view what;
  std::string_view place;      // The end of the path of the file or folder.
  std::string_view mark = "";  // A path in that folder, without which it is an ordinary one.
};

constexpr Rule rules[] = {
    {byproduct, "a cache",
     R"(__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:hypothesis|tox|nox|eggs|gradle|turbo)|)"
     R"(\.(?:parcel-cache|nyc_output|ipynb_checkpoints|dart_tool|zig-cache|eslintcache|DS_Store)|)"
     R"(\.coverage|\.phpunit\.(?:result\.)?cache|[^/]+\.(?:py[co]|tsbuildinfo|egg-info|gcda|gcno))"},
    {byproduct, "a cache", "[^/]+", R"(CACHEDIR\.TAG)"},
    {byproduct, "a coverage report", "coverage|htmlcov",
     R"(lcov\.info|coverage-final\.json|clover\.xml|status\.json|\.resultset\.json|tmp/.*\.json)"},
    {byproduct, "installed packages",
     R"(node_modules|bower_components|site-packages|__pypackages__|\.venv|\.pnpm-store|\.terraform)"},
    {byproduct, "installed packages", "[^/]+", R"(pyvenv\.cfg|conda-meta/history)"},
    {byproduct, "build output", R"(CMakeFiles|CMakeCache\.txt|\.next|\.nuxt|\.svelte-kit)"},
    {byproduct, "build output", "target",
     "(?:debug|release|classes|test-classes|maven-status|surefire-reports)/.*"},
    {byproduct, "build output", "[^/]*build[^/]*",
     R"(CMakeCache\.txt|meson-info/.*|(?:classes|test-results)/.*\.(?:class|xml))"},
    {byproduct, "build output", "obj", R"(project\.assets\.json)"},
    {byproduct, "build output", "Debug|Release", R"(net[^/]+/[^/]+\.(?:deps\.json|pdb))"},

    {junk, "installed packages", "vendor", R"(autoload\.php|modules\.txt|bundle/.*)"},
    {junk, "installed packages", "[^/]+", R"([^/]+\.dist-info/RECORD|Manifest\.lock)"},
    {junk, "build output", "dist|_build|zig-out", ".+"},
    {junk, "build output", "build|out|target",
     R"(.*\.(?:o|a|so|class|jar|bin|out|exe|wasm|whl|map|min\.js)|lib/.*\.py|)"
     R"((?:.*/)?(?:bundle[^/]*\.js|index\.html))"},
    {junk, "a compiled file", R"([^/]+\.(?:o|a|so|dylib|class|exe|whl)|a\.out)"},
    {junk, "a dump",
     R"([^/]+\.(?:sqlite3?(?:-\w+)?|db|dump|dmp|rdb|hprof|heapsnapshot|sql\.(?:gz|bz2|xz|zst))|)"
     R"((?:[^/]*[-_.])?(?:dump|backup)[-_\d]*\.sql)"},
    {junk, "a log", R"([^/]+\.log|nohup\.out)"},
    {junk, "a leftover of editing", R"([^/]+\.(?:orig|rej|bak|swp))"},
};

RE2::Options on_paths() {
  RE2::Options options(RE2::Latin1);
  options.set_dot_nl(true);
  return options;
}

/// One for each rule. Its group is the place.
std::deque<RE2> compile_rules() {
  std::deque<RE2> patterns;
  for (const Rule& rule : rules) {
    const std::string rest = rule.mark.empty() ? "(?:/.*)?" : "/(?:" + std::string(rule.mark) + ")";
    patterns.emplace_back("((?:[^/]+/)*?(?:" + std::string(rule.place) + "))" + rest, on_paths());
  }
  return patterns;
}

/// Tests need samples of all these things.
bool is_sample(std::string_view path) {
  static const RE2 folder(
      R"((?i)(?:^|/)(?:_*(?:test[-_]?)?fixtures?_*|test[-_]?(?:data|files)|)"
      R"((?:tests?|specs?)/(?:.*/)?(?:data|resources|files|assets|samples|cases))/)",
      on_paths());
  static const RE2 compiled_by_the_tests("(?:^|/)__pycache__(?:/|$)", on_paths());
  return partial_match(path, folder) && !partial_match(path, compiled_by_the_tests);
}

using Places = std::map<std::string, Suspicion, std::less<>>;

void add_places(const std::string& path, Places& places) {
  static const std::deque<RE2> patterns = compile_rules();
  // Deeper down, a folder called build is as often source, so there it needs a rule's mark.
  static const RE2 output_at_the_root(R"((build|out)/.*\.(?:[cm]?js|css|html))", on_paths());
  std::string place;
  for (std::size_t at = 0; at < patterns.size(); ++at) {
    if (!full_match(path, patterns[at], &place) || is_sample(place)) continue;
    // Of junk, only a file is known by its name alone: a folder may be called app.db.
    if (rules[at].kind == junk && rules[at].mark.empty() && place != path) continue;
    const Suspicion found{rules[at].kind, place, rules[at].what};
    Suspicion& known = places.try_emplace(place, found).first->second;
    if (found.kind == byproduct) known = found;
  }
  if (full_match(path, output_at_the_root, &place))
    places.try_emplace(place, Suspicion{junk, place, "build output"});
}

std::optional<Suspicion> outermost_around(std::string_view path, const Places& places) {
  for (std::size_t end = path.find('/');; end = path.find('/', end + 1)) {
    if (const auto found = places.find(path.substr(0, end)); found != places.end())
      return found->second;
    if (end == std::string_view::npos) return std::nullopt;
  }
}

}  // namespace

std::vector<std::optional<Suspicion>> junk_among(const std::vector<std::string>& paths) {
  Places places;
  for (const std::string& path : paths) {
    const std::optional<Suspicion> around = outermost_around(path, places);
    if (!around || around->kind != byproduct) add_places(path, places);
  }
  std::vector<std::optional<Suspicion>> found;
  found.reserve(paths.size());
  for (const std::string& path : paths) found.push_back(outermost_around(path, places));
  return found;
}

std::optional<Suspicion> private_by_name(const std::string& path) {
  static const RE2 variables(R"((?:.*/)?(?:\.env(?:[.-][^/]+)?|[^/]+\.env))", on_paths());
  static const RE2 logins(R"((?:.*/)?(?:\.netrc|\.pgpass|\.git-credentials|\.aws/credentials|)"
                          R"([^/]+\.(?:p12|pfx|jks|tfstate|tfstate\.backup)))",
                          on_paths());
  static const RE2 model(
      R"((?i)(?:example|sample|template|default|schema)[^/]*$|\.(?:dist|tpl|tmpl|j2|in|md|[jt]s)$)",
      on_paths());
  if (partial_match(path, model) || is_sample(path)) return std::nullopt;
  if (full_match(path, variables)) return Suspicion{secret, path, "an environment file"};
  if (full_match(path, logins)) return Suspicion{secret, path, "a file of credentials"};
  return std::nullopt;
}

std::optional<Suspicion> junk_by_content(const std::string& path, std::string_view content) {
  if (is_sample(path)) return std::nullopt;
  if (content.starts_with("\177ELF")) return Suspicion{junk, path, "a program or a core dump"};
  const bool is_dump = content.starts_with("SQLite format 3") || content.starts_with("PGDMP");
  return is_dump ? std::optional(Suspicion{junk, path, "a dump"}) : std::nullopt;
}

bool is_among_tests(std::string_view path) {
  static const RE2 folder("(?i)(?:^|/)_*(?:tests?|specs?|e2e)_*/", on_paths());
  return is_sample(path) || partial_match(path, folder);
}

}  // namespace grid::git
