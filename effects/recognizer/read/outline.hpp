#pragma once
// How the code of a source nests: by its brackets, and by its indentation.

#include "effects/recognizer/read/source.hpp"

namespace grid::recognizer {

inline constexpr std::size_t nowhere = std::string_view::npos;

/// The offsets of a part of a source.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool holds(std::size_t at) const { return begin <= at && at < end; }
  std::string_view in(const std::string& layer) const;
};

class Outline {
 public:
  explicit Outline(const Source& outlined);

  /// The bracket that closes the one at `open`, or the end of the text.
  std::size_t close_of(std::size_t open) const;
  /// The innermost bracket that is open at `at`, or `nowhere`.
  std::size_t around(std::size_t at) const;
  /// The nearest line above that is indented less, or 0.
  std::uint32_t parent_of(std::uint32_t line) const { return parents_[line]; }

  /// The character of code at `at`; NUL outside the text.
  char at(std::size_t offset) const;
  /// The first code from `from` on, or the end of the text.
  std::size_t next_code(std::size_t from) const;
  /// The last code before `before`, or `nowhere`.
  std::size_t last_code(std::size_t before) const;
  /// The code from the start of the line up to `end`, or the last of it if that is long.
  std::string_view lead_of(std::size_t end) const;
  /// The first of `characters` in `span` that no bracket of the span holds, or the span's end.
  std::size_t find_outside_brackets(std::string_view characters, Span span) const;

  bool starts_statement(std::uint32_t line) const;
  /// Just past the last code of the statement that goes on at `from`, before any ";".
  std::size_t statement_end(std::size_t from) const;
  /// Where the definition on `line` starts, with its decorators or attributes.
  std::size_t definition_start(std::uint32_t line) const;
  /// Just past the last code that is indented below `line`.
  std::size_t indented_end(std::uint32_t line) const;

  const Source& source;

 private:
  struct Bracket {
    std::size_t at = 0;
    std::size_t close = nowhere;
    std::size_t open_after = nowhere;  // The innermost bracket that is open just past this one.
  };

  void pair_brackets();
  void find_parents();
  bool is_continuation(std::uint32_t line) const;
  bool joins_lines(std::size_t last, std::size_t next) const;

  std::vector<Bracket> brackets_;
  std::vector<std::uint32_t> parents_;
};

/// Without comments, and without what a formatter chooses: white space, quotes, a trailing comma.
std::string essence_of(const Source& source, Span span);

}  // namespace grid::recognizer
