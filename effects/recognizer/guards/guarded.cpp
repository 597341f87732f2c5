// Files that decide how work is run and judged, so that the work must not decide on them.

#include <algorithm>

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/guards/test_command.hpp"
#include "effects/recognizer/read/package.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

constexpr std::string_view agents = "this file sets up Grid or an agent";
constexpr std::string_view hooks = "this file defines git hooks";
constexpr std::string_view integration = "this file defines continuous integration";
constexpr std::string_view tests = "this file defines what the test command runs";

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
     R"(karma\.conf\.\w+|\.mocharc\.\w+|\.taprc|nextest\.toml|CTestCustom\.cmake|\.cargo/config(?:\.toml)?)$)"},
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
    {R"(\.npmrc)", R"((?m)^\s*(?:script-shell|ignore-scripts|node-options).*)"},
    {R"(CMakeLists\.txt)", R"((?mi)^\s*(?:add_test|enable_testing|\w+_discover_tests)\s*\([^)]*)",
     true},
    {R"(CMakeLists\.txt)", R"(\b(?:DISABLED|WILL_FAIL)\s+\w+)"},
};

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

std::string_view guard_on_package(const Edit& edit, const TestDefinition& definition) {
  for (const auto& [key, reason] : package_keys) {
    if (value_in(edit.before, key) != value_in(edit.after, key)) return reason;
  }
  const auto used = definition.package_scripts.find(edit.path);
  if (used == definition.package_scripts.end()) return {};
  auto before = scripts_in(edit.before);
  auto after = scripts_in(edit.after);
  const auto differs = [&](const std::string& name) { return before[name] != after[name]; };
  return std::any_of(used->second.begin(), used->second.end(), differs) ? tests : "";
}

std::string_view guard_on(const Edit& edit, const TestDefinition& definition) {
  if (definition.files.contains(edit.path)) return tests;
  const bool is_inert =
      is_vendored(edit.path) || (is_fixture(edit.path) && file_name(edit.path) != "conftest.py");
  for (const Guard& guard : whole_files) {
    if (guard.path.found_in(edit.path) && !(is_inert && guard.reason == tests)) return guard.reason;
  }
  if (is_inert) return {};
  for (const Part& file : partial_files) {
    if (!file.name.matches(file_name(edit.path))) continue;
    const auto before = parts_in(file.part, edit.before);
    const auto after = parts_in(file.part, edit.after);
    const bool is_kept = std::includes(after.begin(), after.end(), before.begin(), before.end());
    if (file.may_grow ? !is_kept : before != after) return tests;
  }
  return file_name(edit.path) == "package.json" ? guard_on_package(edit, definition) : "";
}

std::vector<Edit> edits_of(const Change& change) {
  if (!change.is_renamed()) return {{change.path(), change.before.text, change.after.text}};
  return {{change.before.path, change.before.text, ""}, {change.after.path, "", change.after.text}};
}

}  // namespace

Result<> find_guarded_files(const Diff& diff, std::string_view test_command, Observations& seen) {
  const TestDefinition definition = GRID_TRY(definition_of(test_command, diff));
  for (const Change& change : diff.changes) {
    for (const Edit& edit : edits_of(change)) {
      const std::string_view reason = guard_on(edit, definition);
      if (!reason.empty())
        seen.push_back({FindingKind::guarded, edit.path, 0, std::string(reason)});
    }
  }
  return {};
}

}  // namespace grid::recognizer
