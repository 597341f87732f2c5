#include "effects/settings/detect_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/recognizer/read/package.hpp"
#include "effects/recognizer/read/shell.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/settings/detect.hpp"
#include "effects/settings/project_tree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using recognizer::Argv;
using recognizer::Pattern;

constexpr std::array script_names{"lint",        "typecheck",   "type-check", "check-types",
                                  "check:types", "types:check", "lint:types"};

const Pattern writing_option = R"(--(?:fix(?:-only|=true)?|write|apply(?:-unsafe)?|in-place|)"
                               R"(auto-?correct(?:-all)?|watch)(?:\s|$))";
const Pattern writes_by_letter =
    R"(\b(?:gofmt|gofumpt|goimports|shfmt|prettier|tsc)\b.* -[ls]*w\b|)"
    R"(\b(?:clang-format|autopep8|yapf|sed)\b.* -i\b|\brubocop\b.* -[aA]\b)";
const Pattern writes_unless_told =
    R"(\b(?:black|isort|rustfmt|pre-commit|lint-staged|(?:cargo|go|deno|dprint|terraform) fmt|)"
    R"(ruff format|go (?:generate|mod tidy)|\w+ fix|vue-cli-service lint|(?:pip3?|go|npm) install)\b)";
const Pattern only_looks = R"( --?(?:check|diff|no-fix|dry-run))";

const recognizer::Words shell_words =
    "cd echo exit export set if then else fi for do done ! [ { } true test .";
/// The packages of programs that are called otherwise.
const std::pair<std::string_view, std::string_view> program_packages[] = {
    {"tsc", "typescript"},
    {"run-s", "npm-run-all"},
    {"run-p", "npm-run-all"},
    {"ng", "@angular/cli"},
    {"vue-cli-service", "@vue/cli-service"}};

struct PythonTool {
  std::string name;
  std::vector<const char*> files;  // Any of which declares it.
};

const PythonTool flake8{"flake8", {".flake8"}};
const PythonTool mypy{"mypy", {"mypy.ini", ".mypy.ini"}};

class Detector {
 public:
  explicit Detector(const CheckedProject& project) : project_(project), tree_(project.root) {}

  std::vector<std::string> detect() && {
    add_package_scripts();
    add_make_targets();
    add_python_tool({"ruff", {"ruff.toml", ".ruff.toml"}}, "check --no-fix .");
    add_python_tool(flake8, flake8_arguments());
    add_python_tool(mypy, mypy_arguments());
    add_python_tool({"pyright", {"pyrightconfig.json"}}, "");
    if (tree_.has("go.mod") && !is_covered("vet") && is_installed("go")) add("go vet ./...");
    if (tree_.has("Cargo.toml") && !is_covered("clippy") && succeeds({"cargo", "clippy", "-V"})) {
      add("cargo clippy --workspace");
    }
    return std::move(found_);
  }

 private:
  void add(std::string_view command, std::string_view script = {}) {
    found_.emplace_back(trim(command));
    scripts_.append(script).append("\n");
  }

  bool is_covered(std::string_view tool) const { return recognizer::has_word(scripts_, tool); }

  bool is_installed(std::string_view program) const {
    return find_program(program, value_of(project_.environment, "PATH")).has_value();
  }

  /// Outside the project, whose files would have a say in what runs.
  bool succeeds(Argv argv) const {
    const auto finished = run_to_end({std::move(argv), "/", project_.environment});
    return finished && finished->ok();
  }

  bool comes_with_set_up(std::string_view program) const {
    if (project_.setup_command.empty()) return false;
    for (const auto& [known, package] : program_packages) {
      if (program == known) program = package;
    }
    const std::string package = tree_.read("package.json");
    const std::string wanted = recognizer::value_in(package, "devDependencies") +
                               recognizer::value_in(package, "dependencies");
    return wanted.find(program) != std::string::npos;
  }

  bool can_start(const Argv& argv) const {
    const auto is_program = [](const std::string& word) { return !contains(word, '='); };
    const auto program = std::find_if(argv.begin(), argv.end(), is_program);
    if (program == argv.end() || shell_words.has(*program) || contains(*program, '$')) return true;
    if (contains(*program, '/')) {
      return program->find("node_modules/") != std::string::npos || program->starts_with(".venv/")
                 ? !project_.setup_command.empty()
                 : tree_.has(*program);
    }
    return is_installed(*program) || comes_with_set_up(*program);
  }

  bool rewrites_files(const Argv& argv) const {
    static const Pattern compiles = R"((?:^| |/)(?:vue-)?tsc(?: |$))";
    const std::string line = join(argv, " ");
    if (writing_option.found_in(line) || writes_by_letter.found_in(line)) return true;
    if (writes_unless_told.found_in(line) && !only_looks.found_in(line)) return true;
    return compiles.found_in(line) && !recognizer::has_word(line, "noEmit") &&
           !tree_.says("tsconfig.json", "\"noEmit\": true");
  }

  /// Also looks into the shell scripts that it names.
  bool is_fit(const std::string& script) const {
    static const Pattern expansion = R"(\$\((?:[^()]|\([^()]*\))*\)|\d?>&\d)";
    std::string plain = script;
    RE2::GlobalReplace(&plain, expansion, "$$");
    for (const Argv& argv : recognizer::commands_in(plain)) {
      if (!can_start(argv) || rewrites_files(argv)) return false;
      for (const std::string& word : argv) {
        if (!word.ends_with(".sh") && !(word == argv[0] && contains(word, '/'))) continue;
        for (const Argv& inner : recognizer::commands_in(tree_.read(word))) {
          if (rewrites_files(inner)) return false;
        }
      }
    }
    return true;
  }

  /// With those that run before and after it, and all that these name.
  static std::string text_of_script(std::map<std::string, std::string> scripts,
                                    const std::string& name) {
    static const Pattern runner =
        R"(\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|concurrently)\b.*)";
    static const Pattern word = R"((?:npm:)?([\w:*.-]+))";
    std::string text;
    for (Argv wanted{name}; !wanted.empty();) {
      const std::string next = std::move(wanted.back());
      wanted.pop_back();
      const std::string stem = next.substr(0, next.find('*'));
      std::erase_if(scripts, [&](const auto& script) {
        const auto& [key, command] = script;
        const bool is_run = key == next || key == "pre" + next || key == "post" + next ||
                            (stem != next && !stem.empty() && key.starts_with(stem));
        if (!is_run) return false;
        text += command + "\n";
        for (const auto named : word.all_in(runner.first_in(command))) wanted.emplace_back(named);
        return true;
      });
    }
    return text;
  }

  void add_package_scripts() {
    const auto scripts = recognizer::scripts_in(tree_.read("package.json"));
    const std::string manager = detect_node_manager(project_.root);
    for (const char* name : script_names) {
      if (!scripts.contains(name) || !is_installed(manager)) continue;
      const std::string text = text_of_script(scripts, name);
      const bool is_new = scripts_.find(scripts.at(name) + "\n") == std::string::npos;
      if (is_new && is_fit(text)) add(fmt::format("{} run {}", manager, name), text);
    }
  }

  void add_make_targets() {
    for (const std::string target : {"lint", "typecheck"}) {
      if (!tree_.has_make_target(target) || !is_installed("make")) continue;
      const std::string recipes = recognizer::recipes_for(tree_.makefile(), {target});
      if (is_fit(recipes)) add("make " + target, recipes);
    }
  }

  /// Its section of each file that tools share, and all of its own files.
  std::string settings_of(const PythonTool& tool) const {
    const Pattern section(
        fmt::format(R"((?m)^\[(?:tool\.)?{}[\].].*(?:\n(?:[^\[\n].*)?)*)", tool.name));
    std::string text;
    for (const char* name : {"pyproject.toml", "setup.cfg", "tox.ini"}) {
      const std::string whole = tree_.read(name);
      for (const std::string_view part : section.all_in(whole)) text += part;
    }
    for (const char* name : tool.files) {
      if (tree_.has(name)) text += "\n" + tree_.read(name);
    }
    return text;
  }

  /// It would read the environments in the tree, and either option replaces the project's own.
  std::string flake8_arguments() const {
    const std::string settings = settings_of(flake8);
    if (!Pattern(R"((?m)^extend[-_]exclude)").found_in(settings)) {
      return "--extend-exclude=.grid,.venv";
    }
    return Pattern("(?m)^exclude").found_in(settings) ? "" : "--exclude=.git,.tox,.grid,.venv";
  }

  std::string mypy_arguments() const {
    static const Pattern names_files = R"((?m)^\s*(?:files|packages|modules)\s*=)";
    if (names_files.found_in(settings_of(mypy))) return "";
    return tree_.list("src").empty() ? "." : "src";
  }

  /// Of the groups and extras, those that set-up installs.
  bool uv_installs(const std::string& tool) const {
    const Pattern listed(fmt::format(
        R"((?m)^(?:dev|tests?|testing|(?:dev-)?dependencies)\s*=\s*\[(?:[^\[\]]|\[[^\]]*\])*["']{}\b)",
        tool));
    return listed.found_in(tree_.read("pyproject.toml"));
  }

  bool pip_installs(const std::string& tool) const {
    const Pattern listed(fmt::format(R"((?mi)^{}\s*(?:[<=>~\[;#]|$))", tool));
    const auto lists_it = [&](const char* name) {
      return project_.setup_command.find(name) != std::string::npos &&
             listed.found_in(tree_.read(name));
    };
    return std::any_of(settings::requirement_files.begin(), settings::requirement_files.end(),
                       lists_it);
  }

  /// What starts the tool where the tests run. Empty if it is not there.
  std::string beside_the_tests(const std::string& tool) const {
    static const Pattern named_python = R"((?:^|\s)([\w./-]*python[\d.]*) -m )";
    const auto uses = [&](const char* runner) {
      return project_.test_command.find(runner) != std::string::npos;
    };
    if (uses("uv run")) return uv_installs(tool) ? "uv run --frozen " + tool : "";
    if (uses("poetry run")) {
      return tree_.says("poetry.lock", "name = \"" + tool + "\"") ? "poetry run " + tool : "";
    }
    if (uses("pipenv run")) {
      return tree_.says("Pipfile.lock", "\"" + tool + "\"") ? "pipenv run " + tool : "";
    }
    std::string python(named_python.first_in(project_.test_command));
    if (python.empty()) python = "python3";
    const bool is_in_the_tree = contains(python, '/') && !python.starts_with('/');
    const char* look_up = "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))";
    const bool has_it =
        pip_installs(tool) || (!is_in_the_tree && succeeds({python, "-c", look_up, tool}));
    return has_it ? python + " -m " + tool : "";
  }

  void add_python_tool(const PythonTool& tool, const std::string& arguments) {
    const std::string settings = settings_of(tool);
    if (settings.empty() || is_covered(tool.name) || recognizer::has_word(settings, "fix-only"))
      return;
    std::string program = beside_the_tests(tool.name);
    // A type checker must see the packages that set-up installs, and a linter need not.
    const bool may_stand_apart =
        tool.name == "ruff" || tool.name == "flake8" || project_.setup_command.empty();
    if (program.empty() && may_stand_apart && is_installed(tool.name)) program = tool.name;
    if (!program.empty()) add(program + " " + arguments);
  }

  const CheckedProject& project_;
  settings::Tree tree_;
  std::vector<std::string> found_;
  std::string scripts_;  // What those run.
};

}  // namespace

std::vector<std::string> detect_check_commands(const CheckedProject& project) {
  return Detector(project).detect();
}

}  // namespace grid
