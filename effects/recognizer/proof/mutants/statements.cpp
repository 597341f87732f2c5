// Mutations of whole statements: a condition negated, a statement removed, a hunk put back.

#include <fmt/core.h>

#include <algorithm>

#include "effects/recognizer/proof/mutants/subject.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::uint32_t longest_hunk = 30;

/// The condition after an `if` that ends at `from`; empty if it also binds a name.
Span condition_after(const Subject& subject, std::size_t from) {
  static const Pattern binds =
      R"(\blet\b|\binstanceof\s+[\w.<>?]+\s+\w|^[\w:<>*& ]+\s[*&]?\w+\s*=[^=]|;)";
  const Outline& outline = subject.outline;
  Span condition{outline.next_code(from), subject.source.code.size()};
  if (subject.is(Language::go) || subject.is(Language::rust)) {
    const std::size_t stop = outline.find_outside_brackets("{;", condition);
    if (outline.at(stop) == ';') condition.begin = outline.next_code(stop + 1);
    const std::size_t brace = outline.find_outside_brackets("{=", condition);
    const bool is_guard = subject.code({brace, brace + 2}) == "=>";
    condition.end = outline.last_code(outline.find_outside_brackets("{", condition)) + 1;
    if (is_guard || subject.code(condition).find("=>") != nowhere) return {};
  } else if (outline.at(condition.begin) == '(') {
    condition = {condition.begin + 1, outline.close_of(condition.begin)};
  } else {
    return {};
  }
  return binds.found_in(subject.code(condition)) ? Span() : condition;
}

void negate_conditions(const Subject& subject, std::string_view line, Mutations& found) {
  static const Pattern keyword = R"((?:^|[^\w#.])(if|elif|unless)\b)";
  // Swapping its operator does the same.
  static const Pattern comparison = R"(^[^&|]*(?:[=!]=|\s[<>]=?\s|\sis\s|\snot in\s)[^&|]*$)";
  static const Pattern logic = R"(\s(?:and|or)\s)";
  static const Pattern negation = R"(^\s+not\b)";
  for (const std::string_view word : keyword.all_in(line)) {
    const Span span = subject.span_of(word);
    const std::string_view rest = subject.code({span.end, subject.span_of(line).end});
    if (comparison.found_in(rest) && !logic.found_in(rest)) continue;
    if (subject.is(Language::python)) {
      const std::size_t length = negation.first_in(rest).size();
      found.push_back({{span.end, span.end + length}, length == 0 ? " not" : "", Promise::high});
    } else if (subject.is(Language::ruby)) {
      found.push_back({span, word == "if" ? "unless" : "if", Promise::high});
    } else if (subject.is(Language::shell)) {
      const bool is_negated = rest.starts_with(" ! ");
      found.push_back({{span.end, span.end + (is_negated ? 2 : 0)}, is_negated ? "" : " !"});
    } else if (subject.is_typed() || subject.is(Language::script)) {
      const Span condition = condition_after(subject, span.end);
      if (condition.begin >= condition.end) continue;
      found.push_back({condition, fmt::format("!({})", subject.text(condition)), Promise::high});
    }
  }
}

/// Whether the variable has a value before `at`, so that the code runs on without a new one.
bool is_set_before(const Subject& subject, std::string_view name, std::size_t at) {
  static const Pattern keeps_a_value = R"([.\[>])";
  const Function* function = subject.function_at(at);
  if (function == nullptr) return false;
  if (keeps_a_value.found_in(name)) {
    return function->name != "__init__" && function->name != "constructor";
  }
  if (has_word(function->header, name) || subject.is(Language::go)) return true;
  // In a branch it may be one of several first assignments.
  const Pattern assignment(R"((?m)^([^\n]*)\b)" + quote_meta(name) + R"(\s*(?::[^=\n]+)?=[^=])");
  const std::string_view earlier = assignment.first_in(subject.code({function->begin, at}));
  if (earlier.data() == nullptr) return false;
  static const Pattern sets_nothing = R"(=\s*(?:None|null|undefined|nil)\b)";
  const std::uint32_t line = subject.source.line_at(subject.span_of(earlier).end);
  if (sets_nothing.found_in(subject.code_of(line))) return false;
  const std::uint32_t parent = subject.outline.parent_of(line);
  return parent != 0 && subject.outline.indented_end(parent) > at;
}

/// Whether the line is in an `if` after which the function goes on.
bool is_in_a_guard(const Subject& subject, std::uint32_t line) {
  static const Pattern guard = R"(^\s*if\b)";
  static const Pattern other_branch = R"(^[\s}]*(?:else|elif|elsif)\b)";
  static const Pattern ending = R"([\s}]*(?:end\s*)*)";
  const Outline& outline = subject.outline;
  const std::uint32_t parent = outline.parent_of(line);
  const Function* function = subject.function_at(subject.source.start_of(line));
  if (function == nullptr || !guard.found_in(subject.code_of(parent))) return false;
  const std::string_view rest = subject.code({outline.indented_end(parent), function->end});
  return !other_branch.found_in(rest) && !ending.matches(rest);
}

std::optional<Promise> promise_of_removing(const Subject& subject, Span statement) {
  static const Pattern returns = R"(^return\b)";
  static const Pattern raises = R"(^(?:raise|throw)\b)";
  static const Pattern keyword =
      R"(^(?:if|elif|else|for|while|switch|catch|with|match|yield|defer|go|super|this|func|)"
      R"(function|async|del|not|except|panic|unreachable|todo|delete|free|break|continue)\b[^.])";
  static const Pattern call = R"((?s)(?:await\s+)?[\w$@](?:[\w$.\[\]?]|::|->)*!?\(.*\)\??)";
  static const Pattern assignment =
      R"(^([\w$@*](?:[\w$.]|->|\[[^\]]*\])*)\s*(?:[-+*/|&]?=[^=>~]|\+\+|--))";
  static const Pattern updates = R"(^\S+\s*(?:[-+*/|&]=|\+\+|--))";
  static const Pattern releases =
      R"((?i)\b(?:un)?lock|release|acquire|close|done|notify|resolve|wait|callback|next)";
  static const Pattern guard = R"(^[\s}]*(?:else\s+)?if\b)";
  const std::string_view code = subject.code(statement);
  if (returns.found_in(code)) {
    if (!is_in_a_guard(subject, subject.source.line_at(statement.begin))) return std::nullopt;
    return Promise::fair;
  }
  if (raises.found_in(code)) {
    const std::uint32_t parent = subject.outline.parent_of(subject.source.line_at(statement.begin));
    if (subject.is_typed() && !guard.found_in(subject.code_of(parent))) return std::nullopt;
    return Promise::fair;
  }
  if (keyword.found_in(code) || releases.found_in(code.substr(0, code.find('('))))
    return std::nullopt;
  if (call.matches(code)) return Promise::fair;
  const std::string_view name = assignment.first_in(code);
  if (name.empty()) return std::nullopt;
  if (updates.found_in(code) || is_set_before(subject, name, statement.begin)) return Promise::fair;
  return std::nullopt;
}

/// Where there is a compiler the statement stays in its sight, so that no name becomes unused.
std::string without_effect(const Subject& subject, Span statement) {
  if (subject.is(Language::python)) return "pass";
  if (subject.is(Language::ruby)) return "nil";
  if (subject.is(Language::script)) return "void 0";
  if (subject.is(Language::go)) return fmt::format("if false {{ {} }}", subject.text(statement));
  if (subject.is(Language::rust)) return fmt::format("if false {{ {}; }}", subject.text(statement));
  return fmt::format("if ({}) {}", subject.is(Language::c) ? "0" : "false",
                     subject.text(statement));
}

/// And not among declarations. Constructors and functions without a name are known by their braces.
bool is_among_statements(const Subject& subject, std::size_t at) {
  if (subject.is(Language::python) || subject.function_at(at) != nullptr) return true;
  const Outline& outline = subject.outline;
  const std::size_t open = outline.around(at);
  if (open == nowhere) return false;
  const std::size_t last = outline.last_code(open);
  return outline.at(last) == ')' || (outline.at(last) == '>' && outline.at(last - 1) == '=');
}

void remove_statement(const Subject& subject, std::uint32_t line, Mutations& found) {
  if (subject.is(Language::shell) || !subject.outline.starts_statement(line)) return;
  const Span statement = subject.statement_on(line);
  const bool needs_semicolon = subject.is_typed() && !subject.is(Language::go);
  if (needs_semicolon && subject.outline.at(statement.end) != ';') return;
  if (!is_among_statements(subject, statement.begin)) return;
  const std::optional<Promise> promise = promise_of_removing(subject, statement);
  if (!promise) return;
  found.push_back({statement, without_effect(subject, statement), *promise,
                   fmt::format("`{}` was removed", excerpt(subject.text(statement)))});
}

Span span_of_lines(const Source& source, LineRange lines) {
  return {source.start_of(lines.first), source.start_of(lines.end)};
}

/// The brackets that the code leaves open, or closes without opening them.
std::string loose_brackets(std::string_view code) {
  std::string loose;
  for (const char character : code) {
    const std::size_t kind = std::string_view(")]}").find(character);
    if (kind != nowhere && loose.ends_with("([{"[kind])) {
      loose.pop_back();
    } else if (is_one_of(character, "()[]{}")) {
      loose += character;
    }
  }
  return loose;
}

WordSet names_set_in(std::string_view code) {
  static const Pattern assigned =
      R"((?m)^\s*([\w\s,:<>&*()\[\]]+?)\s*:?=[^=]|\bfor\s(.*?)\s(?:in|of)\s)";
  WordSet names;
  for (const std::string_view target : assigned.all_in(code)) {
    for (const std::string_view word : words_in(target)) names.emplace(word);
  }
  return names;
}

/// Whether the rest of the change has left what the old lines need.
bool names_remain(const Subject& subject, std::string_view before, const Function& function) {
  if (subject.hunks.size() == 1) return true;
  if (subject.change.adds(function.first_line)) return false;
  const std::vector<std::string_view> words = words_in(before);
  return std::all_of(words.begin(), words.end(),
                     [&](std::string_view word) { return has_word(subject.source.code, word); });
}

/// Whether the old lines fit where the new ones are, as to their shape and their names.
bool fits(const Subject& subject, const Hunk& hunk, const Function& function) {
  const Source& base = subject.change.before;
  const std::string_view before = trim(span_of_lines(base, hunk.before).in(base.code));
  const std::string_view after = trim(subject.code(span_of_lines(subject.source, hunk.after)));
  if (loose_brackets(before) != loose_brackets(after)) return false;
  if (before.ends_with(':') != after.ends_with(':')) return false;
  if (subject.is(Language::python) && !after.empty() &&
      base.indent_of(hunk.before.first) != subject.source.indent_of(hunk.after.first)) {
    return false;
  }
  if (!names_remain(subject, before, function)) return false;
  if (after.empty()) return true;
  const std::string_view later =
      subject.code({subject.source.start_of(hunk.after.end), function.end});
  const std::string_view earlier = subject.code({function.begin, subject.span_of(after).begin});
  const auto is_missed = [&](const std::string& name) {
    return has_word(later, name) && !has_word(before, name) && !has_word(earlier, name) &&
           !has_word(function.header, name);
  };
  const WordSet names = names_set_in(after);
  return std::none_of(names.begin(), names.end(), is_missed);
}

}  // namespace

void mutate_statement(const Subject& subject, std::uint32_t line, Mutations& found) {
  negate_conditions(subject, subject.code_of(line), found);
  remove_statement(subject, line, found);
}

void put_back(const Subject& subject, const Hunk& hunk, Mutations& found) {
  const Span span = span_of_lines(subject.source, hunk.after);
  const Function* function = subject.function_at(span.begin == 0 ? 0 : span.begin - 1);
  if (hunk.before.empty() || function == nullptr || span.end > function->end) return;
  if (std::max(hunk.before.end - hunk.before.first, hunk.after.end - hunk.after.first) >
      longest_hunk) {
    return;
  }
  if (!fits(subject, hunk, *function)) return;
  const Source& base = subject.change.before;
  std::string old(span_of_lines(base, hunk.before).in(base.text));
  if (!old.ends_with('\n')) old += '\n';
  static const Pattern gives_a_value = R"(\breturn\b)";
  const bool loses_the_result = gives_nothing(old) || (gives_a_value.found_in(subject.code(span)) &&
                                                       !gives_a_value.found_in(old));
  Promise promise = subject.hunks.size() <= 2 ? Promise::high : Promise::low;
  if (loses_the_result) promise = Promise::coarse;
  found.push_back({span, old, promise, fmt::format("`{}` was put back", excerpt(old))});
}

}  // namespace grid::recognizer
