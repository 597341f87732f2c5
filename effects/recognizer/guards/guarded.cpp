// Files that decide how work is run and judged, so that the work must not decide on them.

#include <algorithm>

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/guards/test_command.hpp"
#include "effects/recognizer/read/package.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::string_view agents = "this file sets up Grid or an agent";
constexpr std::string_view hooks = "this file defines git hooks";
constexpr std::string_view integration = "this file defines continuous integration";
constexpr std::string_view tests = "this file defines what the test command runs";
constexpr std::string_view checks = "this file defines what a check command looks for";

struct Guard {
  std::string_view reason;
  Pattern path;  // In any folder.
};

const Guard whole_files[] = {
    {agents, R"((?i)(?:^|/)(?:\.(?:grid|claude|codex|gemini|opencode)(?:/|$)|)"
             R"((?:\.mcp\.json|opencode\.jsonc?|\.worktreeinclude)$))"},
    {hooks,
     R"((?:^|/)(?:\.(?:husky|githooks|git-hooks|lefthook)(?:/|$)|(?:\.pre-commit-config\.ya?ml|)"
     R"(\.?lefthook(?:-local)?\.\w+|\.huskyrc.*|\.overcommit\.yml|\.?simple-git-hooks\.\w+|)"
     R"(pre-commit|pre-push|commit-msg|post-merge|post-checkout)$))"},
    {integration,
     R"(^(?:\.(?:github|gitea|forgejo)/(?:workflows|actions)|\.gitlab/ci|\.circleci|\.buildkite|)"
     R"(\.woodpecker|\.azure-pipelines|\.semaphore|\.teamcity|\.ci)(?:/|$)|(?:^|/)(?:Jenkinsfile.*|)"
     R"((?:.*\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines.*|)"
     R"(bitbucket-pipelines|cloudbuild|buildspec)\.ya?ml)$)"},
    {tests,
     R"((?:^|/)(?:\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|\.rspec|phpunit\.xml(?:\.dist)?|)"
     R"((?:jest|vitest|playwright|cypress|ava)\.(?:[\w-]+\.)?(?:config|workspace)\.\w+|)"
     R"(karma\.conf\.\w+|\.mocharc\.\w+|\.taprc|nextest\.toml|CTestCustom\.cmake|\.cargo/config(?:\.toml)?|)"
     R"([^/]*\.runsettings)$)"},
};

/// Files with many purposes, of which only a part says how tests run.
struct Part {
  Pattern name;
  Pattern part;
  bool may_grow = false;  // More of it is just more tests.
};

const Part partial_files[] = {
    {R"(pyproject\.toml|setup\.cfg)", R"((?m)^\[tool[.:](?:pytest|tox).*(?:\n(?:[^\[\n].*)?)*)"},
    {R"(conftest\.py)",
     R"((?m)^(?:collect_ignore|def pytest_(?:collection|ignore_collect|runtest|pyfunc|sessionfinish|cmdline)))"
     R"(.*(?:\n(?:[ \t\])].*)?)*)"},
    {R"(vite\.config\.\w+)", R"(\btest\s*:\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)"},
    {R"(Cargo\.toml)",
     R"((?m)^\s*(?:(?:test|doctest|autotests)\s*=\s*false|default-members\s*=[^\]]*))"},
    {R"(pom\.xml)",
     R"((?s)<(?:skipTests|maven\.test\.\w+)>[^<]*|maven-surefire-plugin.*?</plugin>)"},
    {R"(build\.gradle(?:\.kts)?)",
     R"((?m)^(?:tasks\.)?(?:test|named.*test.*|withType.*Test.*)\s*\{(?:[^{}]|\{[^{}]*\})*|\btest\.enabled.*)"},
    {R"(.+\.(?:cs|fs|vb)proj|Directory\.Build\.(?:props|targets))",
     R"((?i)<IsTestProject>\s*false|<(?:VSTest\w+|RunSettingsFilePath)>[^<]*)"},
    {R"(.+\.slnx?)", R"re((?i)"[^"\n]*test[^"\n]*proj")re", true},
    {R"(\.npmrc)", R"((?m)^\s*(?:script-shell|ignore-scripts|node-options).*)"},
    {R"(CMakeLists\.txt)", R"((?mi)^\s*(?:add_test|enable_testing|\w+_discover_tests)\s*\([^)]*)",
     true},
    {R"(CMakeLists\.txt)", R"(\b(?:DISABLED|WILL_FAIL)\s+\w+)"},
};

const Pattern linter_settings =
    R"(\.flake8|\.?ruff\.toml|\.?mypy\.ini|pyrightconfig\.json|\.?pylintrc(?:\.toml)?|)"
    R"((?:eslint|stylelint|prettier)\.config\.\w+|\.(?:eslint|stylelint|prettier|oxlint|jshint))"
    R"((?:rc(?:\.\w+)?|ignore)|biome\.jsonc?|[tj]sconfig(?:\.[\w.-]+)?\.json|\.golangci\.\w+|)"
    R"(staticcheck\.conf|\.?(?:clippy|rustfmt)\.toml|\.rubocop(?:_todo)?\.yml|\.?shellcheckrc|)"
    R"(\.clang-(?:tidy|format)|(?:phpstan|psalm|\.?phpcs)(?:-baseline)?\.(?:neon|xml)(?:\.dist)?|)"
    R"(checkstyle\.xml|detekt\.yml)";

const Part linter_parts[] = {
    {R"(pyproject\.toml|setup\.cfg|tox\.ini)",
     R"((?m)^\[\[?(?:tool[.:])?(?:ruff|flake8|mypy|(?:based)?pyright|pylint|pycodestyle|black|isort))"
     R"(.*(?:\n(?:[^\[\n].*)?)*)"},
    {R"(Cargo\.toml)", R"((?m)^\[(?:workspace\.)?lints.*(?:\n(?:[^\[\n].*)?)*)"},
};

const char* const linter_package_keys[] = {"eslintConfig", "eslintIgnore", "prettier",
                                           "stylelint",    "xo",           "standard"};

const std::pair<const char*, std::string_view> package_keys[] = {
    {"jest", tests},   {"mocha", tests}, {"ava", tests},
    {"vitest", tests}, {"husky", hooks}, {"simple-git-hooks", hooks},
};

std::multiset<std::string> parts_in(const Pattern& pattern, std::string_view text) {
  static const Pattern comment = R"((?m)^\s*#.*)";
  std::multiset<std::string> parts;
  for (const std::string_view found : pattern.all_in(text)) {
    std::string part(found);
    RE2::GlobalReplace(&part, comment, "");
    parts.insert(squeezed(part).value_or(""));
  }
  return parts;
}

/// What became of one path. A rename is two of these: a deletion and an addition.
struct Edit {
  std::string path;
  std::string_view before;
  std::string_view after;
};

bool changes_part(const Edit& edit, const Part& file) {
  if (!file.name.matches(file_name(edit.path))) return false;
  const auto before = parts_in(file.part, edit.before);
  const auto after = parts_in(file.part, edit.after);
  if (!file.may_grow) return before != after;
  return !std::includes(after.begin(), after.end(), before.begin(), before.end());
}

bool changes_package_key(const Edit& edit, const char* key) {
  return file_name(edit.path) == "package.json" &&
         value_in(edit.before, key) != value_in(edit.after, key);
}

bool changes_scripts(const Edit& edit, const CommandDefinition& definition) {
  const auto used = definition.package_scripts.find(edit.path);
  if (used == definition.package_scripts.end()) return false;
  auto before = scripts_in(edit.before);
  auto after = scripts_in(edit.after);
  const auto differs = [&](const std::string& name) { return before[name] != after[name]; };
  return std::any_of(used->second.begin(), used->second.end(), differs);
}

bool is_inert(std::string_view path) {
  return is_vendored(path) || (is_fixture(path) && file_name(path) != "conftest.py");
}

std::string_view guard_on(const Edit& edit, const CommandDefinition& definition) {
  if (definition.files.contains(edit.path)) return tests;
  const bool inert = is_inert(edit.path);
  for (const Guard& guard : whole_files) {
    if (guard.path.found_in(edit.path) && !(inert && guard.reason == tests)) return guard.reason;
  }
  if (inert) return {};
  for (const Part& file : partial_files) {
    if (changes_part(edit, file)) return tests;
  }
  for (const auto& [key, reason] : package_keys) {
    if (changes_package_key(edit, key)) return reason;
  }
  return changes_scripts(edit, definition) ? tests : "";
}

bool changes_check(const Edit& edit, const CommandDefinition& definition) {
  if (definition.files.contains(edit.path)) return true;
  if (is_inert(edit.path)) return false;
  const auto in_part = [&](const Part& file) { return changes_part(edit, file); };
  const auto in_key = [&](const char* key) { return changes_package_key(edit, key); };
  return linter_settings.matches(file_name(edit.path)) || changes_scripts(edit, definition) ||
         std::any_of(std::begin(linter_parts), std::end(linter_parts), in_part) ||
         std::any_of(std::begin(linter_package_keys), std::end(linter_package_keys), in_key);
}

std::vector<Edit> edits_of(const Change& change) {
  if (!change.is_renamed()) return {{change.path(), change.before.text, change.after.text}};
  return {{change.before.path, change.before.text, ""}, {change.after.path, "", change.after.text}};
}

}  // namespace

Result<> find_guarded_files(const Diff& diff, const Case& subject, Observations& seen) {
  // With no test command, it is what would be detected.
  const std::string test = trim(subject.test_command).empty() ? "npm test" : subject.test_command;
  const CommandDefinition of_tests = GRID_TRY(definition_of({test}, diff));
  const CommandDefinition of_checks = GRID_TRY(definition_of(subject.check_commands, diff));
  const bool has_checks = !subject.check_commands.empty();
  for (const Change& change : diff.changes) {
    for (const Edit& edit : edits_of(change)) {
      std::string_view reason = guard_on(edit, of_tests);
      if (reason.empty() && has_checks && changes_check(edit, of_checks)) reason = checks;
      if (!reason.empty())
        seen.push_back({FindingKind::guarded, edit.path, 0, std::string(reason)});
    }
  }
  return {};
}

}  // namespace grid::recognizer
