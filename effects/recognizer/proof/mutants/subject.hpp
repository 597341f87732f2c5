#pragma once
// A changed file of source, as those who propose mutations see it.

#include "effects/recognizer/read/diff.hpp"
#include "effects/recognizer/read/hunks.hpp"
#include "effects/recognizer/read/outline.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/recognizer/stubs/functions.hpp"

namespace grid::recognizer {

/// How likely a test of values is to notice a mutation by an assertion.
enum class Promise { high, fair, low, faint, coarse };

struct Mutation {
  Span span;
  std::string text;  // That takes its place.
  Promise promise = Promise::fair;
  std::string change;  // In words, where the line before and after would not say it well.
};
using Mutations = std::vector<Mutation>;

class Subject {
 public:
  explicit Subject(const Change& changed);

  const std::vector<Function>& functions() const { return functions_; }
  /// The innermost function whose body holds `at`.
  const Function* function_at(std::size_t at) const;
  /// False in tests, imports, types, annotations, docstrings and logging.
  bool is_open(std::size_t at) const { return at < closed_.size() && !closed_[at]; }
  /// The header of the nearest loop around the line that only a condition ends, or 0.
  std::uint32_t open_loop_around(std::uint32_t line) const;

  std::string_view code(Span span) const { return span.in(source.code); }
  std::string text(Span span) const { return std::string(span.in(source.text)); }
  std::string_view code_of(std::uint32_t line) const { return source.line(line, source.code); }
  Span span_of(std::string_view part_of_code) const;
  /// From the first code of the line to the end of its statement.
  Span statement_on(std::uint32_t line) const;
  bool is(Language language) const { return source.language == language; }
  bool is_typed() const;

  const Change& change;
  const Source& source;
  const Outline outline;
  const std::vector<Hunk> hunks;

 private:
  void close(Span span);
  void close_line(std::uint32_t line);
  void close_header(const Function& function);

  std::vector<Function> functions_;  // By their start.
  std::vector<bool> closed_;
};

/// Whether a loop that only a condition ends starts on this line of code.
bool starts_open_loop(std::string_view code, Language language);

/// Whether the code returns None, null or the like somewhere.
bool gives_nothing(std::string_view code);

/// One short line, fit to be shown.
std::string excerpt(std::string_view text);

// Each proposes what it can for one changed line or hunk.
void mutate_tokens(const Subject& subject, std::uint32_t line, Mutations& found);
void mutate_literals(const Subject& subject, std::uint32_t line, Mutations& found);
void mutate_statement(const Subject& subject, std::uint32_t line, Mutations& found);
void mutate_value(const Subject& subject, std::uint32_t line, Mutations& found);
void put_back(const Subject& subject, const Hunk& hunk, Mutations& found);

}  // namespace grid::recognizer
