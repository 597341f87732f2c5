#include "effects/recognizer/read/shell.hpp"

#include <algorithm>

#include "effects/recognizer/read/paths.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

struct SimpleCommand {
  Argv argv;
  char end = '\n';  // What follows it: one of ";&|()", or a line end.
};

std::string without_quotes(std::string_view word) {
  static const Pattern piece = R"re("(?:\\.|[^"\\])*"|'[^']*'|\\['"]|[^"'\\]+|\\)re";
  std::string plain;
  for (const std::string_view part : piece.all_in(word)) {
    if (is_one_of(part.front(), "\"'")) {
      plain += part.substr(1, part.size() - 2);
    } else {
      plain += part.front() == '\\' ? part.substr(part.size() - 1) : part;
    }
  }
  return plain;
}

std::vector<SimpleCommand> simple_commands_in(std::string_view text) {
  static const Pattern token =
      R"re((?m)\\\n|#.*|[;&|()\n]|(?:\\['"]|"(?:\\.|[^"\\])*"|'[^']*'|[^\s;&|()"'])+)re";
  std::vector<SimpleCommand> commands(1);
  for (const std::string_view word : token.all_in(text)) {
    if (word.starts_with('#') || word == "\\\n") continue;
    if (word.size() == 1 && is_one_of(word[0], ";&|()\n")) {
      commands.back().end = word[0];
      commands.emplace_back();
    } else {
      commands.back().argv.push_back(without_quotes(word));
    }
  }
  return commands;
}

/// Nothing unless the command is a `cd`.
std::optional<std::string> folder_after(const Argv& argv, const std::string& folder) {
  static const Words openers = "if then else do ! { command";
  const auto opens = [](const std::string& word) { return openers.has(word); };
  const auto program = std::find_if_not(argv.begin(), argv.end(), opens);
  if (program == argv.end() || *program != "cd") return std::nullopt;
  // A variable or a substitution most often leads to the root.
  const auto target = std::next(program);
  return target == argv.end() || contains(*target, '$') ? "" : resolve(folder, *target);
}

}  // namespace

std::vector<Argv> commands_in(std::string_view text) {
  std::vector<Argv> commands;
  for (SimpleCommand& command : simple_commands_in(text))
    commands.push_back(std::move(command.argv));
  return commands;
}

std::vector<PlacedCommand> commands_from(const std::string& folder, std::string_view text) {
  std::vector<PlacedCommand> placed;
  std::vector<std::string> folders{folder};  // One for each shell that is open.
  for (SimpleCommand& command : simple_commands_in(text)) {
    if (const auto entered = folder_after(command.argv, folders.back())) {
      folders.back() = *entered;
    } else if (!command.argv.empty()) {
      placed.push_back({std::move(command.argv), folders.back()});
    }
    if (command.end == '(') folders.push_back(folders.back());
    if (command.end == ')' && folders.size() > 1) folders.pop_back();
  }
  return placed;
}

std::string recipes_for(std::string_view makefile, Argv targets) {
  static const Pattern rule = R"((?m)^[^\s:=#][^\n:=]*:(?:[^=\n].*)?(?:\n\t.*)*)";
  static const Pattern prefix = R"((?m)^\t[@+-]*)";
  const std::vector<std::string_view> rules = rule.all_in(makefile);
  std::set<std::string> known(targets.begin(), targets.end());
  std::string recipes;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for (const std::string_view one : rules) {
      const std::string_view head = one.substr(0, one.find('\n'));
      if (!contains(split(head.substr(0, head.find(':')), ' '), targets[i])) continue;
      recipes += one.substr(head.size());
      for (const std::string_view needed : split(head.substr(head.find(':') + 1), ' ')) {
        if (!needed.empty() && known.emplace(needed).second) targets.emplace_back(needed);
      }
    }
  }
  RE2::GlobalReplace(&recipes, prefix, "");
  return recipes;
}

}  // namespace grid::recognizer
