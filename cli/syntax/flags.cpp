#include "cli/syntax/flags.hpp"

// With std::regex, a long value overflows the stack and one with a line break is turned down.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include "cli/render/style.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

cxxopts::Options options_for(const std::vector<Flag>& flags) {
  cxxopts::Options options("gridctl");
  options.allow_unrecognised_options();
  for (const Flag& flag : flags) {
    const auto value = cxxopts::value<std::string>();
    if (flag.is_switch()) value->implicit_value("true");
    const std::string letter = flag.letter == '\0' ? "" : std::string{flag.letter, ','};
    options.add_options()(letter + std::string(flag.name), "", value);
  }
  return options;
}

Failure unknown_flag(std::string_view word, const std::vector<Flag>& flags) {
  const std::string_view name = word.substr(0, word.find('='));
  std::vector<std::string> known;
  for (const Flag& flag : flags) known.push_back("--" + std::string(flag.name));
  const std::string meant = name.starts_with("--") ? std::string(name) : "-" + std::string(name);
  std::string hint = suggest(normal_name(meant), known);
  if (near_spellings(normal_name(meant), known).empty())
    hint += "; if it is text, put -- before it";
  return bad_input("unknown_flag", "unknown flag " + in_quotes(name), hint);
}

const Flag* flag_typed_as(std::string_view word, const std::vector<Flag>& flags) {
  for (const Flag& flag : flags) {
    const bool is_long = word.starts_with("--") && word.substr(2, word.find('=') - 2) == flag.name;
    const bool is_short = word.size() == 2 && word[1] == flag.letter;
    if (is_long || is_short) return &flag;
  }
  return nullptr;
}

/// How many words come before "--". Names a bad flag as it was typed, which cxxopts does not, and
/// notes in `stray` the first operand that a flag parts from an earlier one.
Result<std::size_t> check_flags(const std::vector<std::string>& words,
                                const std::vector<Flag>& flags, std::optional<std::string>& stray) {
  bool has_operand = false;
  bool is_parted = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--") return i;
    if (!looks_like_flag(word)) {
      if (is_parted && !stray) stray = word;
      has_operand = true;
      continue;
    }
    is_parted = has_operand;
    const Flag* flag = flag_typed_as(word, flags);
    if (flag == nullptr) return unknown_flag(word, flags);
    const bool value_follows = !flag->is_switch() && !contains(word, '=');
    if (value_follows && ++i == words.size()) {
      return bad_input("missing_value", word + " needs a value",
                       "write " + word + " " + std::string(flag->value));
    }
  }
  return words.size();
}

Result<std::string> checked_value(const Flag& flag, const std::string& value) {
  const std::string name = "--" + std::string(flag.name);
  GRID_TRY(check_text(value, "the value of " + name));
  if (flag.is_switch()) {
    const std::vector<std::string> positions = {"true", "false"};
    return positions[GRID_TRY(find_name(value, positions, name + " value"))];
  }
  if (!flag.may_be_empty && trim(value).empty()) {
    return bad_input("missing_value", "the value of " + name + " is empty",
                     "write " + name + " " + std::string(flag.value));
  }
  return value;
}

Result<cxxopts::ParseResult> run_parser(const std::vector<const char*>& argv,
                                        const std::vector<Flag>& flags) {
  try {
    return options_for(flags).parse(static_cast<int>(argv.size()), argv.data());
  } catch (const std::exception& problem) {
    return bad_input("bad_usage", problem.what(), "see gridctl help");
  }
}

}  // namespace

bool looks_like_flag(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() > 1 && name.starts_with('-') && name.find_first_of(" \t\n") == name.npos;
}

Result<Arguments> read_flags(const std::vector<std::string>& words,
                             const std::vector<Flag>& flags) {
  std::optional<std::string> stray;
  const std::size_t before_dashes = GRID_TRY(check_flags(words, flags, stray));
  std::vector<const char*> argv = {"gridctl"};
  for (std::size_t i = 0; i < before_dashes; ++i) argv.push_back(words[i].c_str());
  const cxxopts::ParseResult parsed = GRID_TRY(run_parser(argv, flags));

  // Operands are taken as unmatched words, since cxxopts would split a list of them at commas.
  Arguments arguments{.operands = parsed.unmatched(),
                      .stray = std::move(stray),
                      .has_dashes = before_dashes < words.size()};
  for (std::size_t i = before_dashes + 1; i < words.size(); ++i) {
    arguments.operands.push_back(words[i]);
  }
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const Flag& flag = *flag_typed_as("--" + given.key(), flags);
    std::string value = GRID_TRY(checked_value(flag, given.value()));
    arguments.flags.push_back({given.key(), std::move(value), flag.is_switch()});
  }
  return arguments;
}

}  // namespace grid::cli
