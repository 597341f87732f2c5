#pragma once

#include <set>

#include "events/support/error.hpp"

namespace grid::replay {

/// Text that is to be erased. It is known again where it has been escaped as JSON, block-quoted,
/// indented or wrapped differently.
class Passages {
 public:
  /// All of `text`, as one. Refuses one that is so short that it would be found everywhere.
  static Result<Passages> whole(std::string_view text);
  /// Each line of `text` that `earlier` did not have, and each word in those that looks like a key.
  /// The marks of headings, lists and quotations are no part of them.
  static Passages added(std::string_view text, std::string_view earlier);

  bool empty() const { return anywhere_.empty() && as_lines_.empty(); }
  bool are_in(std::string_view text) const;
  /// With `erased_text` in the place of each.
  std::string erased_from(std::string_view text) const;

 private:
  using Span = std::pair<std::size_t, std::size_t>;

  void add(std::string_view passage);
  std::vector<Span> matching_lines(std::string_view text) const;

  std::set<std::pair<std::string, std::string>> anywhere_;  // As it was written, and in plain.
  std::set<std::string, std::less<>> as_lines_;             // Too short to count within a line.
};

}  // namespace grid::replay
