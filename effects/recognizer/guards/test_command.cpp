#include "effects/recognizer/guards/test_command.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <deque>

#include "effects/recognizer/read/package.hpp"
#include "effects/recognizer/read/shell.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

/// Words that come before the program that is really run.
const Words wrappers =
    "env exec time timeout nice xvfb-run cross-env npx bunx uv uvx poetry pipenv pdm hatch bundle "
    "run c8 nyc command if then else do ! {";
const Words interpreters = "sh bash zsh dash . source node tsx ts-node deno ruby perl php coverage";
const Words package_managers = "npm pnpm yarn bun turbo lerna";
const Words script_runners = "npm-run-all run-s run-p concurrently";
const Words folder_options = "-C --directory --prefix --cwd --dir";
const Words settings_options =
    "-c --config --configuration -f --file --rcfile --require -r --import";
/// To Python's tools, -f and -r are switches, and what follows them may be the code under test.
const Words module_settings_options = "-c --config --config-file --configuration --rcfile";
/// To these, -f and -c mean something else.
const Words file_utilities = "test [ [[ rm cp mv ln grep wc gcc g++ cc c++ clang clang++";
const Words workspace_options =
    "-r --recursive -w --workspace --workspaces -ws workspace workspaces --filter -F";
const std::pair<std::string_view, std::string_view> build_files[] = {
    {"make", "GNUmakefile makefile Makefile"},
    {"gmake", "GNUmakefile makefile Makefile"},
    {"just", "justfile Justfile .justfile"},
    {"task", "Taskfile.yml Taskfile.yaml"},
    {"rake", "Rakefile rakefile"},
    {"turbo", "turbo.json"},
};
/// A script that another calls may be the product under test; these words say that it is not.
const Words harness_words = "test tests check checks ci lint typecheck verify run runner setup";

Argv without_wrappers(Argv argv) {
  static const Pattern prelude = R"(\w+=.*|-.*|\d+[smh]?)";
  const auto program = std::find_if(argv.begin(), argv.end(), [](const std::string& word) {
    return !wrappers.has(word) && !prelude.matches(word);
  });
  argv.erase(argv.begin(), program);
  return argv;
}

/// The values of these options, given as `--name value` or `--name=value`.
Argv values_of(const Argv& argv, const Words& options) {
  Argv values;
  for (std::size_t i = 1; i < argv.size(); ++i) {
    const std::size_t equals = argv[i].find('=');
    if (!options.has(argv[i].substr(0, equals))) continue;
    if (equals != std::string::npos) values.push_back(argv[i].substr(equals + 1));
    if (equals == std::string::npos && i + 1 < argv.size()) values.push_back(argv[i + 1]);
  }
  return values;
}

class Follower {
 public:
  explicit Follower(const Diff& diff) : diff_(diff) {}

  Result<CommandDefinition> follow(const std::vector<std::string>& commands) && {
    for (const std::string& command : commands) enqueue({command, "", true});
    for (; !queue_.empty(); queue_.pop_front()) {
      Script script = queue_.front();
      for (const PlacedCommand& command : commands_from(script.folder, script.text)) {
        script.folder = command.folder;
        const Argv argv = without_wrappers(command.argv);
        if (!argv.empty()) GRID_TRY(follow_command(argv, script));
      }
    }
    return std::move(found_);
  }

 private:
  struct Script {
    std::string text;
    std::string folder;
    bool is_the_command = false;  // And not something that it calls.
  };

  void enqueue(const Script& script) {
    if (queued_.emplace(script.folder, script.text).second) queue_.push_back(script);
  }

  Result<> follow_command(const Argv& argv, const Script& script) {
    const std::string_view program = file_name(argv[0]);
    const Argv folders = values_of(argv, folder_options);
    const std::string folder = resolve(script.folder, folders.empty() ? "" : folders.back());
    if (package_managers.has(program) || script_runners.has(program)) {
      GRID_TRY(follow_packages(argv, folder));
    }
    for (const auto& [tool, names] : build_files) {
      if (program == tool) GRID_TRY(follow_build_files(argv, folder, names));
    }
    if (interpreters.has(program) || program.starts_with("python"))
      return follow_interpreter(argv, script);
    if (argv[0].find('/') != std::string::npos) GRID_TRY(follow_file(argv[0], script));
    if (file_utilities.has(program)) return {};
    for (const std::string& file : values_of(argv, settings_options)) {
      found_.files.insert(resolve(folder, file));
    }
    return {};
  }

  Result<> follow_interpreter(const Argv& argv, const Script& script) {
    for (std::size_t i = 1; i < argv.size(); ++i) {
      const std::string& word = argv[i];
      const bool has_value = i + 1 < argv.size();
      if (word == "--test" || word == "test") return {};  // A runner, and then ordinary tests.
      if (word.starts_with('-') && word.ends_with('c') && argv[0].ends_with("sh") && has_value) {
        enqueue({argv[i + 1], script.folder, script.is_the_command});
        return {};
      }
      if (word == "-m" && has_value) return follow_module(argv, argv[i + 1], script);
      const std::string path = resolve(script.folder, word);
      const bool is_file = diff_.base.find(path) != nullptr || diff_.tip.find(path) != nullptr;
      if (!is_file && !word.starts_with('$')) continue;
      GRID_TRY(follow_file(word, script));
      if (!settings_options.has(argv[i - 1])) return {};
    }
    return {};
  }

  /// A file of the project's own would be run in place of `python -m pytest`.
  Result<> follow_module(const Argv& argv, std::string module, const Script& script) {
    std::replace(module.begin(), module.end(), '.', '/');
    for (const std::string& file : values_of(argv, module_settings_options)) {
      found_.files.insert(resolve(script.folder, file));
    }
    GRID_TRY(follow_file(module + ".py", script));
    return follow_file(module + "/__main__.py", script);
  }

  Result<> follow_file(std::string_view written, const Script& script) {
    if (written.starts_with('$')) written.remove_prefix(written.find('/') + 1);
    const std::string path = resolve(script.folder, written);
    const bool is_ordinary_test = has_test_name(path) && language_of(path) != Language::shell;
    const bool is_harness = harness_words.has_part_of(path) && !is_ordinary_test;
    if (!script.is_the_command && !is_harness) return {};
    found_.files.insert(path);
    const Source source(path, GRID_TRY(diff_.base.text_of(path)));
    if (source.language == Language::shell || source.language == Language::none) {
      enqueue({source.text, script.folder});
    }
    return {};
  }

  Result<> follow_build_files(const Argv& argv, const std::string& folder, std::string_view names) {
    static const Pattern include = R"((?m)^-?include\s+(.*))";
    Argv files = values_of(argv, settings_options);
    for (const std::string_view name : split(names, ' ')) files.emplace_back(name);
    for (std::size_t i = 0; i < files.size(); ++i) {
      const std::string path = resolve(folder, files[i]);
      found_.files.insert(path);
      const std::string text = GRID_TRY(diff_.base.text_of(path));
      enqueue({recipes_for(text, argv), folder});
      for (const std::string_view line : include.all_in(text)) {
        for (const std::string_view name : split(trim(line), ' ')) {
          if (!contains(files, name)) files.emplace_back(name);
        }
      }
    }
    return {};
  }

  Result<> follow_packages(const Argv& argv, const std::string& folder) {
    GRID_TRY(follow_package(argv, resolve(folder, "package.json")));
    const auto spreads = [](const std::string& word) {
      return workspace_options.has(word.substr(0, word.find('='))) || word == "turbo" ||
             word == "lerna";
    };
    if (std::none_of(argv.begin(), argv.end(), spreads)) return {};
    for (const auto& [path, entry] : diff_.base.entries()) {
      if (file_name(path) == "package.json" && !is_vendored(path))
        GRID_TRY(follow_package(argv, path));
    }
    return {};
  }

  /// Any argument may be a script's name or a pattern of names; one that is not does no harm.
  Result<> follow_package(const Argv& argv, const std::string& package) {
    const auto scripts = scripts_in(GRID_TRY(diff_.base.text_of(package)));
    std::set<std::string> names;
    for (std::size_t i = 1; i < argv.size() && argv[i] != "--"; ++i) {
      const std::string word = argv[i].starts_with("npm:") ? argv[i].substr(4) : argv[i];
      names.insert(word == "t" ? "test" : word);
      if (word.find(' ') != std::string::npos || word == "exec") {
        const Argv rest(argv.begin() + static_cast<std::ptrdiff_t>(i), argv.end());
        enqueue({word == "exec" ? join(rest, " ") : word, std::string(folder_of(package))});
      }
      for (const auto& [name, text] : scripts) {
        if (::fnmatch(word.c_str(), name.c_str(), 0) == 0) names.insert(name);
      }
    }
    for (const std::string& name : names) {
      for (const std::string& run : {"pre" + name, name, "post" + name}) {
        found_.package_scripts[package].insert(run);
        if (scripts.contains(run)) enqueue({scripts.at(run), std::string(folder_of(package))});
      }
    }
    return {};
  }

  const Diff& diff_;
  CommandDefinition found_;
  std::deque<Script> queue_;
  std::set<std::pair<std::string, std::string>> queued_;
};

}  // namespace

Result<CommandDefinition> definition_of(const std::vector<std::string>& commands,
                                        const Diff& diff) {
  return Follower(diff).follow(commands);
}

}  // namespace grid::recognizer
