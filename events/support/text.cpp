#include "events/support/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <ctime>
#include <numeric>

#include "events/money.hpp"
#include "events/support/limits.hpp"

namespace grid {
namespace {

constexpr std::string_view replacement = "\xEF\xBF\xBD";
constexpr std::string_view white_space = " \t\r\n\f\v";

struct Character {
  utf8proc_int32_t code = -1;  // Negative for a byte that is not UTF-8.
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  Character character;
  const auto* start = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const auto size =
      utf8proc_iterate(start, static_cast<utf8proc_ssize_t>(text.size()), &character.code);
  character.bytes = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
  text.remove_prefix(character.bytes.size());
  return character;
}

/// Includes the marks that reorder a line, with which text can pass for other text.
bool is_control(utf8proc_int32_t code) {
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || reorders;
}

bool is_part_of_word(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

/// Of the sequence at the start of `text`, or 0. Tools end a colour with ESC[K or ESC(B too.
std::size_t colour_length(std::string_view text) {
  if (text.starts_with("\x1B[K") || text.starts_with("\x1B(B")) return 3;
  if (!text.starts_with("\x1B[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;:", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

/// Edits between two words, where swapping neighbours counts as one.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string fold_case(std::string_view text) {
  // Search folds every card's text, and most of those are plain.
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (std::all_of(text.begin(), text.end(), is_ascii)) return lower_ascii(text);
  std::string folded;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code >= 0) folded += utf8_of(utf8proc_tolower(character.code));
  }
  return folded;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string list_some(std::vector<std::string> items, std::string_view separator,
                      std::size_t most) {
  if (items.size() > most) {
    const std::size_t more = items.size() - most;
    items.resize(most);
    items.push_back("and " + std::to_string(more) + " more");
  }
  return join(items, separator);
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string capitalised(std::string_view text) {
  std::string word(text);
  if (!word.empty()) word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
  return word;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,:/@+";
  if (!word.empty() && word.find_first_not_of(harmless) == word.npos) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string{letter};
  return quoted + "'";
}

std::string hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) {
    text += digits[byte >> 4U];
    text += digits[byte & 0xFU];
  }
  return text;
}

Result<> check_text(std::string_view text, std::string_view what) {
  GRID_TRY(check_length(text, what));
  return check_utf8(text, what);
}

Result<> check_length(std::string_view text, std::string_view what) {
  if (text.size() <= limits::text_bytes) return {};
  return bad_input("too_long", std::string(what) + " is longer than the limit of 1 MiB",
                   "put the long part in a file of the repository, and name that file");
}

Result<> check_utf8(std::string_view text, std::string_view what) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t offset = text.size() - rest.size();
    const auto code = take_character(rest).code;
    if (code > 0) continue;
    const auto line = 1 + std::count(text.begin(), text.begin() + offset, '\n');
    std::string message = std::string(what) + " is not valid UTF-8 text (line " +
                          std::to_string(line) + ", byte " + std::to_string(offset + 1) + ")";
    if (code == 0) message += ": it holds a NUL character, or is UTF-16 with no byte order mark";
    return bad_input("invalid_utf8", message,
                     "save it as UTF-8, or convert it: iconv -f ENCODING -t utf-8");
  }
  return {};
}

std::string utf8_of(std::uint32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  return {bytes.begin(), bytes.begin() + size};
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const Character character = take_character(bytes);
    text += character.code < 0 ? replacement : character.bytes;
  }
  return text;
}

std::string printable(std::string_view text) {
  constexpr utf8proc_int32_t control_pictures = 0x2400;
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == '\r' && text.starts_with('\n')) continue;
    if (code == '\n' || code == '\t' || !is_control(code)) {
      safe += bytes;
    } else if (code >= 0 && code < 0x20) {
      safe += utf8_of(control_pictures + code);
    } else {
      safe += replacement;
    }
  }
  return safe;
}

std::string without_colours(std::string_view text) {
  std::string plain;
  for (auto at = text.find('\x1B'); at != std::string_view::npos; at = text.find('\x1B')) {
    const std::size_t length = colour_length(text.substr(at));
    const std::size_t kept = length == 0 ? at + 1 : at;
    plain += text.substr(0, kept);
    text.remove_prefix(kept + length);
  }
  plain += text;
  return plain;
}

std::string one_line(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code != ' ' && !is_control(code)) {
      line += bytes;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return std::string(trim(line));
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

std::string shorten(std::string_view text, std::size_t characters) {
  if (count_characters(text) <= characters) return std::string(text);
  std::string_view rest = text;
  for (std::size_t taken = 1; taken < characters; ++taken) take_character(rest);
  std::string_view kept = text.substr(0, text.size() - rest.size());
  const auto space = kept.rfind(' ');
  const bool splits_a_word = !rest.starts_with(' ') && space != std::string_view::npos;
  if (splits_a_word && space > kept.size() / 2) kept = kept.substr(0, space);
  return std::string(trim(kept)) + "…";
}

std::string tail_of(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return valid_utf8(text);
  text.remove_prefix(text.size() - bytes);
  const auto line_end = text.find('\n');
  if (line_end < text.size() / 2) text.remove_prefix(line_end + 1);
  return "[…]\n" + valid_utf8(text);
}

std::string slug_of(std::string_view title) {
  constexpr std::size_t most_bytes = 40;
  std::string slug;
  while (!title.empty() && slug.size() <= most_bytes) {
    const auto code = take_character(title).code;
    if (code > 0 && is_part_of_word(code)) {
      slug += utf8_of(utf8proc_tolower(code));
    } else if (code != '\'' && !slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  const auto last_word = slug.rfind('-');
  if (!title.empty() && last_word != std::string::npos) slug.resize(last_word);
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "card" : slug;
}

std::vector<std::string> near_spellings(std::string_view word,
                                        const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 100;
  std::vector<std::string> near;
  if (word.empty() || word.size() > longest_word) return near;
  const std::size_t allowed = word.size() <= 4 ? 1 : 2;
  for (const std::string& candidate : candidates) {
    const bool begins_it = word.size() >= 3 && candidate.starts_with(word);
    if (begins_it || distance(word, candidate) <= allowed) near.push_back(candidate);
  }
  std::stable_sort(near.begin(), near.end(), [&](const auto& a, const auto& b) {
    return distance(word, a) < distance(word, b);
  });
  return near;
}

std::string suggest(std::string_view word, const std::vector<std::string>& candidates) {
  std::vector<std::string> near = near_spellings(word, candidates);
  if (near.empty()) return "choose from " + join(candidates, ", ");
  near.resize(std::min<std::size_t>(near.size(), 3));
  return "did you mean " + join(near, " or ") + "?";
}

std::string normal_name(std::string_view typed) {
  std::string name = lower_ascii(trim(typed));
  std::replace(name.begin(), name.end(), ' ', '-');
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

Result<std::size_t> find_name(std::string_view typed, const std::vector<std::string>& names,
                              std::string_view what) {
  const std::string name = normal_name(typed);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (normal_name(names[i]) == name) return i;
  }
  return bad_input("unknown_value",
                   "unknown " + std::string(what) + " \"" + shorten(one_line(typed), 40) + "\"",
                   suggest(name, names));
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return count;
}

std::string format_time(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const std::time_t whole = seconds.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&whole, &parts);
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%FT%T.", &parts);
  return text.data() + std::to_string(1000 + (time - seconds).count()).substr(1) + "Z";
}

std::string local_time(Time time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  ::localtime_r(&seconds, &parts);
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%F %T", &parts);
  return text.data();
}

std::string format_duration(Duration duration) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
  const auto units = [](auto large, const char* large_unit, auto small, const char* small_unit) {
    const std::string rest = small == 0 ? "" : " " + std::to_string(small) + small_unit;
    return std::to_string(large) + large_unit + rest;
  };
  if (duration < std::chrono::seconds(1)) return std::to_string(duration.count()) + "ms";
  if (seconds < 60) return std::to_string(seconds) + "s";
  if (seconds < 3600) return units(seconds / 60, "m", seconds % 60, "s");
  return units(seconds / 3600, "h", seconds % 3600 / 60, "m");
}

std::string format_money(Money money) {
  const bool under_a_cent = money.micros > 0 && money.micros < 10'000;
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "$%.*f", under_a_cent ? 4 : 2, dollars_of(money));
  return text.data();
}

std::string short_commit(std::string_view commit) {
  return std::string(commit.substr(0, 10));
}

}  // namespace grid
