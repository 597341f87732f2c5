#include "effects/recognizer/read/shell.hpp"

#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {

std::vector<Argv> commands_in(std::string_view text) {
  static const Pattern token =
      R"re((?m)\\\n|#.*|[;&|()\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s;&|()"'])+)re";
  std::vector<Argv> commands(1);
  for (const std::string_view word : token.all_in(text)) {
    if (word.starts_with('#') || word == "\\\n") continue;
    if (word.size() == 1 && is_one_of(word[0], ";&|()\n")) {
      commands.emplace_back();
      continue;
    }
    std::string& plain = commands.back().emplace_back(word);
    std::erase_if(plain, [](char character) { return character == '"' || character == '\''; });
  }
  return commands;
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
