#include "effects/settings/detect.hpp"

#include <algorithm>
#include <array>

#include "effects/recognizer/read/words.hpp"
#include "effects/settings/project_tree.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using settings::Node;
using settings::requirement_files;
using settings::Tree;

constexpr std::array dependency_fields{"dependencies", "devDependencies", "optionalDependencies",
                                       "peerDependencies", "workspaces"};

struct Commands {
  std::string setup;
  std::string test;
};

std::string text_of(const Node* object, std::string_view name) {
  const Node* member = object != nullptr ? object->member(name) : nullptr;
  return member != nullptr && member->kind == Node::Kind::text ? member->text : "";
}

Commands node_manager(const Tree& tree, const Node& package) {
  const std::string named = text_of(&package, "packageManager");
  const auto uses = [&](std::string_view manager, bool locked) {
    return named.empty() ? locked : named.starts_with(manager);
  };
  if (const bool locked = tree.has_lockfile("pnpm-lock.yaml"); uses("pnpm", locked)) {
    return {locked ? "pnpm install --frozen-lockfile" : "pnpm install --no-lockfile", "pnpm test"};
  }
  if (const bool locked = tree.has_lockfile("yarn.lock"); uses("yarn", locked)) {
    if (tree.says("yarn.lock", "__metadata:")) return {"yarn install --immutable", "yarn test"};
    return {locked ? "yarn install --frozen-lockfile" : "yarn install --no-lockfile", "yarn test"};
  }
  if (const bool locked = tree.has_lockfile("bun.lock") || tree.has_lockfile("bun.lockb");
      uses("bun", locked)) {
    return {locked ? "bun install --frozen-lockfile" : "bun install --no-save", "bun run test"};
  }
  if (tree.has_lockfile("package-lock.json") || tree.has_lockfile("npm-shrinkwrap.json")) {
    return {"npm ci", "npm test"};
  }
  const bool depends =
      std::any_of(dependency_fields.begin(), dependency_fields.end(), [&](const char* name) {
        const Node* field = package.member(name);
        return field != nullptr && !field->children.empty();
      });
  return {depends ? "npm install --no-package-lock" : "", "npm test"};
}

/// The repository's own set-up installs for such a package too.
bool is_in_node_workspace(const Tree& tree) {
  const std::array lockfiles{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"};
  const auto is_its_own = [&](const char* name) { return tree.has_lockfile(name); };
  if (!tree.is_a_part() || std::any_of(lockfiles.begin(), lockfiles.end(), is_its_own))
    return false;
  const Node top = tree.top().package();
  return tree.top().has("pnpm-workspace.yaml") || top.member("workspaces") != nullptr;
}

Commands for_node(const Tree& tree) {
  if (!tree.has("package.json")) return {};
  const Node package = tree.package();
  Commands commands = is_in_node_workspace(tree)
                          ? Commands{.test = node_manager(tree.top(), tree.top().package()).test}
                          : node_manager(tree, package);
  const std::string script = text_of(package.member("scripts"), "test");
  if (trim(script).empty() || script.find("no test specified") != std::string::npos) {
    commands.test.clear();
  }
  return commands;
}

bool declares_pytest(const Tree& tree) {
  const auto names_it = [&](const char* name) { return tree.says(name, "pytest"); };
  const std::array manifests{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile"};
  return tree.has("pytest.ini") || tree.has("conftest.py") || tree.has("tests/conftest.py") ||
         std::any_of(manifests.begin(), manifests.end(), names_it) ||
         std::any_of(requirement_files.begin(), requirement_files.end(), names_it);
}

/// The arguments with which Python runs the tests; empty if there are none.
std::string python_runner(const Tree& tree) {
  if (declares_pytest(tree)) return "-m pytest";
  for (const std::string folder : {"tests", "test", "."}) {
    bool found = false;
    for (const fs::path& file : tree.list(folder)) {
      const std::string name = file.filename();
      if (!name.ends_with("_test.py") && !(name.starts_with("test_") && name.ends_with(".py"))) {
        continue;
      }
      // Plain unittest suites run even where pytest is not installed.
      const bool plain = name.starts_with("test_") && tree.says(file, "TestCase");
      if (!plain || tree.says(file, "pytest")) return "-m pytest";
      found = true;
    }
    if (found) return "-m unittest discover -s " + folder;
  }
  return {};
}

/// `test` is the command for Python itself.
Commands python_environment(const Tree& tree, bool needs_pytest) {
  if (tree.has_lockfile("uv.lock")) {
    const bool lacks_it = needs_pytest && !tree.says("uv.lock", "name = \"pytest\"");
    std::string setup = "uv sync --frozen";
    const std::string lock = tree.read("uv.lock");
    for (const std::string extra : {"dev", "test", "tests", "testing"}) {
      if (lock.find("extra == '" + extra + "'") != std::string::npos) setup += " --extra " + extra;
    }
    return {setup, lacks_it ? "uv run --frozen --with pytest python" : "uv run --frozen python"};
  }
  if (tree.has_lockfile("poetry.lock")) {
    return {"poetry install --no-interaction", "poetry run python"};
  }
  if (tree.has_lockfile("Pipfile.lock")) return {"pipenv sync --dev", "pipenv run python"};

  // Otherwise a package under src/ would be imported from wherever it was last installed.
  const std::string prefix = tree.list("src").empty() ? "" : "PYTHONPATH=src ";
  std::string wanted;
  for (const std::string name : requirement_files) {
    if (tree.has(name)) wanted += " -r " + name;
  }
  if (wanted.empty()) return {"", prefix + "python3"};
  if (needs_pytest) wanted += " pytest";
  return {"python3 -m venv .grid/venv && .grid/venv/bin/pip install" + wanted,
          prefix + ".grid/venv/bin/python"};
}

Commands for_python(const Tree& tree) {
  const std::string runner = python_runner(tree);
  const bool is_in_workspace = tree.is_a_part() && tree.has("pyproject.toml") &&
                               !tree.has("uv.lock") && tree.top().has_lockfile("uv.lock") &&
                               tree.top().says("pyproject.toml", "[tool.uv.workspace]");
  Commands commands =
      python_environment(is_in_workspace ? tree.top() : tree, runner == "-m pytest");
  if (is_in_workspace) commands.setup.clear();
  commands.test = runner.empty() ? "" : commands.test + " " + runner;
  return commands;
}

Commands for_rust(const Tree& tree) {
  if (!tree.has("Cargo.toml")) return {};
  return {.test = tree.says("Cargo.toml", "[workspace]") ? "cargo test --workspace" : "cargo test"};
}

Commands for_go(const Tree& tree) {
  return {.test = tree.has("go.mod") ? "go test ./..." : ""};
}

Commands for_ruby(const Tree& tree) {
  if (!tree.has("Gemfile") || !tree.has_lockfile("Gemfile.lock")) return {};
  Commands commands{.setup = "BUNDLE_FROZEN=true bundle install"};
  if (tree.says("Gemfile.lock", "rspec") && !tree.list("spec").empty()) {
    commands.test = "bundle exec rspec";
  } else if (tree.has("Rakefile") && !tree.list("test").empty()) {
    commands.test = "bundle exec rake test";
  }
  return commands;
}

Commands for_php(const Tree& tree) {
  if (!tree.has_lockfile("composer.lock")) return {};
  const bool tested = tree.has("phpunit.xml") || tree.has("phpunit.xml.dist");
  return {"composer install --no-interaction", tested ? "vendor/bin/phpunit" : ""};
}

Commands for_cmake(const Tree& tree) {
  if (tree.is_a_part() && tree.top().has("CMakeLists.txt")) return {};  // It builds only with that.
  std::string lists = lower_ascii(tree.read("CMakeLists.txt"));
  std::erase(lists, ' ');
  if (lists.find("enable_testing(") == std::string::npos &&
      lists.find("include(ctest)") == std::string::npos) {
    return {};
  }
  return {.test =
              "cmake -S . -B .grid/build && cmake --build .grid/build && "
              "ctest --test-dir .grid/build --output-on-failure --no-tests=error"};
}

Commands for_make(const Tree& tree) {
  for (const std::string target : {"test", "check"}) {
    if (tree.has_make_target(target)) return {.test = "make " + target};
  }
  return {};
}

Commands for_java(const Tree& tree) {
  if (tree.has("pom.xml")) return {.test = tree.has("mvnw") ? "./mvnw -B test" : "mvn -B test"};
  const std::array scripts{"build.gradle", "build.gradle.kts", "settings.gradle",
                           "settings.gradle.kts"};
  if (std::none_of(scripts.begin(), scripts.end(),
                   [&](const char* name) { return tree.has(name); }))
    return {};
  return {.test = tree.has("gradlew") ? "./gradlew test" : "gradle test"};
}

bool is_dotnet_test_project(const Tree& tree, const fs::path& project) {
  static const recognizer::Pattern framework =
      R"re((?i)"(?:Microsoft\.NET\.Test\.Sdk|MSTest|xunit|NUnit|TUnit)\b|<IsTestProject>\s*true)re";
  // A file that the projects share may name the framework.
  static const recognizer::Pattern usual_name = ".*(?:Tests?|Specs)";
  return tree.has(project) &&
         (framework.found_in(tree.read(project)) || usual_name.matches(project.stem().native()));
}

bool has_dotnet_tests(const Tree& tree, const std::string& solution) {
  static const recognizer::Pattern listed = R"re("([^"\n]+\.(?:cs|fs|vb)proj)")re";
  std::string text = tree.read(solution);
  std::replace(text.begin(), text.end(), '\\', '/');
  const std::vector<std::string_view> projects = listed.all_in(text);
  return std::any_of(projects.begin(), projects.end(), [&](std::string_view project) {
    return is_dotnet_test_project(tree, project);
  });
}

/// `dotnet test` restores packages by itself. It also succeeds where there is nothing to test.
Commands for_dotnet(const Tree& tree) {
  const std::vector<std::string> solutions = tree.named_with(settings::dotnet_solutions);
  const std::vector<std::string> projects = tree.named_with(settings::dotnet_projects);
  const auto testing = [&](std::string_view option, const std::string& file) -> Commands {
    if (solutions.size() + projects.size() == 1) return {.test = "dotnet test"};
    // That runner takes a file only after an option, which the other does not know.
    const auto has_new_runner = [](const Tree& place) {
      return place.says("global.json", "Microsoft.Testing.Platform");
    };
    if (!has_new_runner(tree) && !has_new_runner(tree.top())) option = "";
    return {.test = "dotnet test " + std::string(option) + shell_quoted(file)};
  };
  for (const std::string& solution : solutions) {
    if (has_dotnet_tests(tree, solution)) return testing("--solution ", solution);
  }
  for (const std::string& project : projects) {
    if (is_dotnet_test_project(tree, project)) return testing("--project ", project);
  }
  return {};
}

/// Python files alone count for less, since projects of other kinds test with scripts too.
Commands for_declared_python(const Tree& tree) {
  return {.test = declares_pytest(tree) ? for_python(tree).test : ""};
}

// The first with a test command wins. What these commands build goes under .grid/, which git is
// told to leave out.
constexpr std::array detectors{for_node,  for_declared_python, for_rust, for_go,   for_ruby,
                               for_php,   for_cmake,           for_make, for_java, for_dotnet,
                               for_python};

constexpr std::string_view lockfiles_and_manifests =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock "
    "bun.lockb uv.lock poetry.lock pyproject.toml setup.py setup.cfg Pipfile Pipfile.lock "
    "Cargo.toml Cargo.lock go.mod go.sum Gemfile Gemfile.lock composer.json composer.lock "
    "pom.xml build.gradle build.gradle.kts gradle.lockfile gradle/libs.versions.toml "
    "packages.lock.json Directory.Packages.props";

std::string digests_of_dependencies(const Tree& tree) {
  std::vector<std::string> names = tree.named_with(settings::dotnet_projects);
  for (const std::string_view name : split(lockfiles_and_manifests, ' ')) names.emplace_back(name);
  names.insert(names.end(), requirement_files.begin(), requirement_files.end());

  std::string digests;
  for (const std::string& name : names) {
    if (tree.has(name)) digests += sha256({name, "\n", tree.read(name)});
  }
  const Node package = tree.package();
  for (const char* name : dependency_fields) {
    if (const Node* field = package.member(name))
      digests += sha256({name, render_document(*field)});
  }
  return digests;
}

}  // namespace

std::string detect_test_command(const fs::path& root, const fs::path& part) {
  const Tree tree(root, part);
  for (const auto detect : detectors) {
    if (Commands commands = detect(tree); !commands.test.empty()) return std::move(commands.test);
  }
  return {};
}

std::string detect_setup_command(const fs::path& root, const fs::path& part) {
  const Tree tree(root, part);
  std::vector<std::string> steps;
  for (const auto detect : detectors) {
    if (std::string setup = detect(tree).setup; !setup.empty()) steps.push_back(std::move(setup));
  }
  return join(steps, " && ");
}

std::string detect_node_manager(const fs::path& root) {
  const Tree tree(root);
  const std::string test = node_manager(tree, tree.package()).test;
  return test.substr(0, test.find(' '));
}

bool is_dependency_file(std::string_view name) {
  return name == "package.json" || contains(split(lockfiles_and_manifests, ' '), name) ||
         contains(requirement_files, name);
}

std::string dependency_digest(const fs::path& root, const std::vector<std::string>& parts) {
  std::string digests = digests_of_dependencies(Tree(root));
  for (const std::string& part : parts)
    digests += sha256({part, "\n", digests_of_dependencies(Tree(root, part))});
  return hex(sha256({digests}));
}

}  // namespace grid
