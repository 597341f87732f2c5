#include "effects/recognizer/read/outline.hpp"

#include <algorithm>

#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

constexpr std::string_view blank = " \t\r\n";
constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

}  // namespace

std::string_view Span::in(const std::string& layer) const {
  const std::size_t from = std::min(begin, layer.size());
  return std::string_view(layer).substr(from, std::max(from, end) - from);
}

Outline::Outline(const Source& outlined) : source(outlined) {
  pair_brackets();
  find_parents();
}

void Outline::pair_brackets() {
  std::vector<std::size_t> open;
  for (std::size_t offset = 0; offset < source.code.size(); ++offset) {
    const char character = source.code[offset];
    if (is_one_of(character, openers)) {
      open.push_back(brackets_.size());
      brackets_.push_back({offset, source.code.size(), offset});
    } else if (is_one_of(character, closers) && !open.empty()) {
      // One of the wrong kind is prose, or ends a pattern of a shell's `case`.
      Bracket& opener = brackets_[open.back()];
      if (openers.find(at(opener.at)) != closers.find(character)) continue;
      opener.close = offset;
      open.pop_back();
      brackets_.push_back({offset, offset, open.empty() ? nowhere : brackets_[open.back()].at});
    }
  }
}

void Outline::find_parents() {
  parents_.assign(source.line_count() + 2, 0);
  std::vector<std::pair<std::uint32_t, std::size_t>> above;
  for (std::uint32_t line = 1; line <= source.line_count(); ++line) {
    const std::size_t indent = source.indent_of(line);
    const bool counts = indent != nowhere && !is_continuation(line);
    while (counts && !above.empty() && above.back().second >= indent) above.pop_back();
    parents_[line] = above.empty() ? 0 : above.back().first;
    if (counts) above.emplace_back(line, indent);
  }
}

/// Its indentation means nothing.
bool Outline::is_continuation(std::uint32_t line) const {
  const std::size_t start = source.start_of(line);
  if (at(start - 1) == Source::in_string || at(start - 2) == '\\') return true;
  return source.language == Language::python && around(start) != nowhere;
}

std::size_t Outline::close_of(std::size_t open) const {
  const auto found = std::partition_point(brackets_.begin(), brackets_.end(),
                                          [&](const Bracket& one) { return one.at < open; });
  return found != brackets_.end() && found->at == open ? found->close : source.code.size();
}

std::size_t Outline::around(std::size_t offset) const {
  const auto next = std::partition_point(brackets_.begin(), brackets_.end(),
                                         [&](const Bracket& one) { return one.at < offset; });
  return next == brackets_.begin() ? nowhere : std::prev(next)->open_after;
}

char Outline::at(std::size_t offset) const {
  return offset < source.code.size() ? source.code[offset] : '\0';
}

std::size_t Outline::next_code(std::size_t from) const {
  return std::min(source.code.find_first_not_of(blank, from), source.code.size());
}

std::size_t Outline::last_code(std::size_t before) const {
  return before == 0 ? nowhere : source.code.find_last_not_of(blank, before - 1);
}

std::string_view Outline::lead_of(std::size_t end) const {
  constexpr std::size_t longest = 200;
  const std::size_t start = source.start_of(source.line_at(end));
  return Span{std::max(start, end - std::min(end, longest)), end}.in(source.code);
}

std::size_t Outline::find_outside_brackets(std::string_view characters, Span span) const {
  for (std::size_t offset = span.begin; offset < std::min(span.end, source.code.size()); ++offset) {
    if (is_one_of(at(offset), characters)) return offset;
    if (is_one_of(at(offset), openers)) offset = close_of(offset);
  }
  return span.end;
}

/// Whether a statement goes on over the line break between these two characters.
bool Outline::joins_lines(std::size_t last, std::size_t next) const {
  if (at(last) == '\\') return true;
  if (source.language == Language::python) return false;
  if (source.language == Language::shell) return is_one_of(at(last), "|&");
  const bool is_step = is_one_of(at(last), "+-") && at(last - 1) == at(last);
  const bool is_arrow = at(last) == '>' && is_one_of(at(last - 1), "=-");
  if (is_arrow || (is_one_of(at(last), "=+-*&|?,.") && !is_step)) return true;
  const bool is_infix = is_one_of(at(next), "+-*/:") && at(next + 1) == ' ';
  return is_infix || is_one_of(at(next), ".?|") || (at(next) == '&' && at(next + 1) == '&');
}

bool Outline::starts_statement(std::uint32_t line) const {
  if (source.indent_of(line) == nowhere || is_continuation(line)) return false;
  const std::size_t first = next_code(source.start_of(line));
  const std::size_t open = around(first);
  if (is_one_of(at(first), closers) || (open != nowhere && at(open) != '{')) return false;
  return !joins_lines(last_code(first), first);
}

std::size_t Outline::statement_end(std::size_t from) const {
  const std::size_t size = source.code.size();
  std::size_t end = from;
  while (true) {
    end = find_outside_brackets(";\n)]}", {end, size});
    if (at(end) != '\n' || !joins_lines(last_code(end), next_code(end))) break;
    end = next_code(end);
  }
  return std::max(from, last_code(end) + 1);
}

std::size_t Outline::definition_start(std::uint32_t line) const {
  static const Pattern attribute = R"(^(?:@\w|#\[|\[[A-Z]))";
  const auto line_start = [&](std::size_t offset) {
    return next_code(source.start_of(source.line_at(offset)));
  };
  std::size_t begin = next_code(source.start_of(line));
  const std::size_t outer = around(begin);
  while (true) {
    const std::size_t last = last_code(begin);
    if (last == nowhere || is_one_of(at(last), "{};")) return begin;
    const std::size_t open = around(last);
    const std::size_t start = line_start(open == outer || open == nowhere ? last : open);
    if (start >= begin || !attribute.found_in(Span{start, start + 2}.in(source.code))) return begin;
    begin = start;
  }
}

std::size_t Outline::indented_end(std::uint32_t line) const {
  const std::size_t indent = source.indent_of(line);
  std::uint32_t end = source.block_end(line, indent);
  while (end <= source.line_count() && is_continuation(end)) end = source.block_end(end, indent);
  return last_code(source.start_of(end)) + 1;
}

std::string essence_of(const Source& source, Span span) {
  const std::string& code = source.code;
  const bool has_two_quotes =
      source.language == Language::python || source.language == Language::script;
  const auto is_trailing_comma = [&](std::size_t at) {
    const std::size_t next = code[at] == ',' ? code.find_first_not_of(blank, at + 1) : nowhere;
    return next != nowhere && is_one_of(code[next], ")]}") &&
           source.line_at(next) != source.line_at(at);
  };
  std::string kept;
  for (std::size_t at = span.begin; at < std::min(span.end, code.size()); ++at) {
    if (is_one_of(code[at], blank) || is_trailing_comma(at)) continue;
    kept += has_two_quotes && code[at] == '\'' ? '"' : source.text[at];
  }
  return kept;
}

}  // namespace grid::recognizer
