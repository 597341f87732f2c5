#include "effects/recognizer/read/source.hpp"

#include <algorithm>

#include "effects/recognizer/read/words.hpp"
#include "events/support/encoding.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

struct Quote {
  std::string_view mark;
  bool spans_lines = false;
  bool has_escapes = true;
};

struct Syntax {
  std::string_view line_comment;
  std::string_view comment_start;
  std::string_view comment_end;
  std::vector<Quote> quotes;  // Longer marks first.
};

Syntax syntax_of(const Source& source) {
  switch (source.language) {
    case Language::python:
      return {"#", "", "", {{R"(""")", true}, {"'''", true}, {"\""}, {"'"}}};
    case Language::script:
      return {"//", "/*", "*/", {{"`", true}, {"\""}, {"'"}}};
    case Language::go:
      return {"//", "/*", "*/", {{"`", true, false}, {"\""}, {"'"}}};
    case Language::rust:
      return {"//", "/*", "*/", {{"\"", true}}};
    case Language::c:
      return {"//", "/*", "*/", {{"\""}, {"'"}}};
    case Language::java:
      return {"//", "/*", "*/", {{R"(""")", true}, {"\""}, {"'"}}};
    case Language::ruby:
      return {"#", "\n=begin", "\n=end", {{"\""}, {"'"}}};
    case Language::shell:
      return {"#", "", "", {{"\""}, {"'", false, false}}};
    case Language::markup:
      return {"", "<!--", "-->", {}};
    case Language::style:
      return {"", "/*", "*/", {{"\""}, {"'"}}};
    case Language::other: {
      const std::string_view mark = comment_mark_of(source.path);
      return {mark.empty() ? "#" : mark, "", "", {{"\""}, {"'"}}};
    }
    case Language::none:
      break;
  }
  return {};
}

/// Fills in a source's layers. It is no parser: where it errs, the damage ends with the line.
class Lexer {
 public:
  explicit Lexer(Source& source)
      : source_(source), text_(source.text), syntax_(syntax_of(source)) {}

  void run() {
    while (at_ < text_.size()) {
      if (take_comment() || take_raw_string() || take_string() || take_literal()) continue;
      at_ += text_[at_] == '\\' ? 2 : 1;
    }
  }

 private:
  bool sees(std::string_view mark) const {
    return !mark.empty() && text_[at_] == mark[0] && text_.substr(at_).starts_with(mark);
  }
  char previous() const { return at_ == 0 ? '\n' : text_[at_ - 1]; }
  std::size_t after(std::string_view mark, std::size_t from) const {
    const std::size_t found = text_.find(mark, from);
    return found == std::string_view::npos ? text_.size() : found + mark.size();
  }

  bool starts_line_comment() const {
    if (!sees(syntax_.line_comment)) return false;
    if (source_.language == Language::shell) return std::isspace(previous() & 0xFF) != 0;
    return source_.language != Language::script || previous() != ':';  // A URL in JSX.
  }

  bool take_comment() {
    std::size_t end = 0;
    if (starts_line_comment()) {
      end = std::min(text_.find('\n', at_), text_.size());
    } else if (sees(syntax_.comment_start)) {
      end = after(syntax_.comment_end, at_ + syntax_.comment_start.size());
    } else if (source_.language == Language::script && sees("<!--")) {
      end = after("-->", at_);
    } else {
      return false;
    }
    for (; at_ < end; ++at_) {
      source_.comments[at_] = text_[at_];
      if (text_[at_] != '\n') source_.code[at_] = source_.uncommented[at_] = ' ';
    }
    return true;
  }

  bool hide(std::size_t begin, std::size_t end, std::size_t next) {
    std::fill_n(source_.code.data() + begin, end - begin, Source::in_string);
    at_ = next;
    return true;
  }

  /// R"tag(...)tag" in C++, r#"..."# in Rust.
  bool take_raw_string() {
    static const Pattern in_c = R"re(^R"(\w*)\()re";
    static const Pattern in_rust = R"re(^r(#*)")re";
    const bool is_c = source_.language == Language::c && sees("R\"");
    const bool is_rust = source_.language == Language::rust && (sees("r#") || sees("r\""));
    std::string tag;
    if (!is_c && !is_rust) return false;
    if (!partial_match(text_.substr(at_, 24), is_c ? in_c : in_rust, &tag)) return false;
    const std::string closer = is_c ? ")" + tag + "\"" : "\"" + tag;
    const std::size_t begin = text_.find('"', at_) + 1;
    const std::size_t end = std::min(text_.find(closer, begin), text_.size());
    return hide(begin, end, end + closer.size());
  }

  std::size_t end_of(const Quote& quote) const {
    for (std::size_t at = at_ + quote.mark.size(); at < text_.size(); ++at) {
      if (text_[at] == '\n' && !quote.spans_lines) break;
      if (text_[at] == quote.mark[0] && text_.substr(at).starts_with(quote.mark)) return at;
      if (text_[at] == '\\' && quote.has_escapes) ++at;
    }
    return std::string_view::npos;
  }

  bool take_string() {
    for (const Quote& quote : syntax_.quotes) {
      const std::size_t end = sees(quote.mark) ? end_of(quote) : std::string_view::npos;
      if (end != std::string_view::npos)
        return hide(at_ + quote.mark.size(), end, end + quote.mark.size());
    }
    return false;
  }

  /// A character in Rust, where "'" also starts a lifetime; a regular expression in JavaScript.
  bool take_literal() {
    static const Pattern character = R"(^'(?:\\.|[^\\'])')";
    static const Pattern expression = R"(^/(?:\\.|\[(?:\\.|[^\]\n\\])*\]|[^/\n\\\[])+/)";
    std::string_view literal;
    if (source_.language == Language::rust && sees("'")) {
      literal = character.first_in(text_.substr(at_, 4));
    } else if (source_.language == Language::script && sees("/") && expects_value()) {
      literal = expression.first_in(text_.substr(at_, 200));
    }
    return !literal.empty() && hide(at_ + 1, at_ + literal.size() - 1, at_ + literal.size());
  }

  bool expects_value() const {
    const std::string_view before =
        trim(text_.substr(0, at_).substr(at_ - std::min<std::size_t>(at_, 80)));
    return before.ends_with("return") || (!before.empty() && is_one_of(before.back(), "(,=:[!&|?"));
  }

  Source& source_;
  std::string_view text_;
  Syntax syntax_;
  std::size_t at_ = 0;
};

Language language_of_script(std::string_view text) {
  static const std::pair<Language, Pattern> interpreters[] = {
      {Language::python, "^#!.*python"}, {Language::script, R"(^#!.*\b(?:node|deno|bun)\b)"},
      {Language::ruby, "^#!.*ruby"},     {Language::shell, R"(^#!.*\b(?:ba|da|z|k)?sh\b)"},
      {Language::other, R"(^#! ?/)"},
  };
  for (const auto& [language, pattern] : interpreters) {
    if (pattern.found_in(text)) return language;
  }
  return Language::none;
}

bool says_it_is_generated(std::string_view comments) {
  static const Pattern notice =
      R"((?i)@generated\b|\b(?:auto-?|automatically )generated (?:by|from|file|code)\b|)"
      R"(\bgenerated\b.*\s*.*do not (?:edit|modify))";
  return notice.found_in(comments.substr(0, 600));
}

}  // namespace

Source::Source(std::string file, std::string content)
    : path(std::move(file)),
      language(language_of(path)),
      kind(kind_of(path)),
      text(std::move(content)) {
  text.erase(0, text.size() - without_mark(text).size());
  if (language == Language::none) language = language_of_script(text);
  if (language != Language::none && kind == FileKind::settings) kind = FileKind::source;
  uncommented = code = text;
  comments.assign(text.size(), ' ');
  if (language != Language::none) Lexer(*this).run();
  if (kind == FileKind::source && says_it_is_generated(comments)) kind = FileKind::generated;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    starts_.push_back(at);
    if (at > 0) comments[at - 1] = '\n';
  }
}

std::uint32_t Source::line_at(std::size_t offset) const {
  const auto next = std::upper_bound(starts_.begin(), starts_.end(), offset);
  return static_cast<std::uint32_t>(next - starts_.begin());
}

std::size_t Source::start_of(std::uint32_t line) const {
  return line >= 1 && line <= starts_.size() ? starts_[line - 1] : text.size();
}

std::string_view Source::line(std::uint32_t line, const std::string& layer) const {
  const std::size_t begin = start_of(line);
  std::size_t end = std::max(begin, start_of(line + 1));
  while (end > begin && (text[end - 1] == '\n' || text[end - 1] == '\r')) --end;
  return std::string_view(layer).substr(begin, end - begin);
}

std::size_t Source::indent_of(std::uint32_t number) const {
  return line(number, code).find_first_not_of(" \t");
}

std::uint32_t Source::block_end(std::uint32_t number, std::size_t indent) const {
  const auto continues_a_string = [&](std::uint32_t one) {
    return code[start_of(one) - 1] == in_string;
  };
  ++number;
  while (number <= line_count() && (indent_of(number) > indent || continues_a_string(number))) {
    ++number;
  }
  return number;
}

}  // namespace grid::recognizer
