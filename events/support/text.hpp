#pragma once
// Strings. All of them are UTF-8, or bytes that claim to be.

#include "events/support/error.hpp"

namespace grid {

std::string_view trim(std::string_view text);
std::string lower_ascii(std::string_view text);
/// Lower case in every script, for searching.
std::string fold_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Without their ends, LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> lines_of(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// The first few, and "and N more".
std::string list_some(std::vector<std::string> items, std::string_view separator = ", ",
                      std::size_t most = 3);
/// What follows the last "/".
std::string_view file_name(std::string_view path);
std::string capitalised(std::string_view text);
std::string repeated(std::string_view text, std::size_t times);
/// "1 gap", "2 gaps"
std::string counted(std::size_t count, std::string_view noun);
std::string hex(std::string_view bytes);
/// As one word of a command that a person may paste.
std::string shell_quoted(std::string_view word);

/// Refuses text from a caller that is too long or not UTF-8. `what` names it: "the goal".
Result<> check_text(std::string_view text, std::string_view what);
/// Its two halves.
Result<> check_length(std::string_view text, std::string_view what);
Result<> check_utf8(std::string_view text, std::string_view what);
/// One character. Empty beyond the range of Unicode.
std::string utf8_of(std::uint32_t code);
/// Replaces whatever is not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);
/// Safe on a terminal: valid, and with control characters but for LF and tab made visible.
std::string printable(std::string_view text);
/// A program's output without the sequences that colour it. Any other control character stays.
std::string without_colours(std::string_view text);
/// Each run of white space and control characters becomes one space.
std::string one_line(std::string_view text);

std::size_t count_characters(std::string_view text);
/// At most `characters`, cut at a word where there is one, and then ending in "…".
std::string shorten(std::string_view text, std::size_t characters);
/// At most `bytes` from the end, starting at a line where there is one.
std::string tail_of(std::string_view text, std::size_t bytes);
/// Letters and digits of any script, joined by "-". Never empty; fit for a file or a branch.
std::string slug_of(std::string_view title);

/// The candidates that `word` could be a slip for, nearest first.
std::vector<std::string> near_spellings(std::string_view word,
                                        const std::vector<std::string>& candidates);
/// "did you mean ...?" if one is near, and otherwise "choose from ...".
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

/// Lower case, with "-" for each space and "_".
std::string normal_name(std::string_view typed);
/// Where `typed` stands in `names`. The error calls it `what` and suggests the right spelling.
Result<std::size_t> find_name(std::string_view typed, const std::vector<std::string>& names,
                              std::string_view what);

template <class Enum>
Result<Enum> parse_enum(std::string_view typed, std::string_view what) {
  const std::vector<std::string> names(std::begin(Names<Enum>::all), std::end(Names<Enum>::all));
  return static_cast<Enum>(GRID_TRY(find_name(typed, names, what)));
}

/// All of `text` as a whole number.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// "2026-12-25T14:30:00.120Z"
std::string format_time(Time time);
/// "2026-12-25 14:30:00" in the user's time zone.
std::string local_time(Time time);
/// "45s", "5m", "2h 10m"
std::string format_duration(Duration duration);
/// "$0.42"
std::string format_money(Money money);
/// The first ten digits of a commit.
std::string short_commit(std::string_view commit);

}  // namespace grid
