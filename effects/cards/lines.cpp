#include "effects/cards/lines.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "events/text.hpp"

namespace grid {
namespace {

const char* charset_of(Encoding encoding) {
  if (encoding == Encoding::utf8) return "UTF-8";
  return encoding == Encoding::utf16_le ? "UTF-16LE" : "UTF-16BE";
}

struct Converted {
  std::string text;  // As far as it came.
  bool is_whole = false;
};

Converted convert(std::string bytes, Encoding from, Encoding to) {
  if (from == to) return {std::move(bytes), true};
  iconv_t converter = ::iconv_open(charset_of(to), charset_of(from));
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter, &in, &unread, &out, &room);
  ::iconv_close(converter);
  text.resize(text.size() - room);
  return {std::move(text), unread == 0};
}

Failure not_text(std::string_view good_part, std::string_view reason) {
  const auto line = 1 + std::count(good_part.begin(), good_part.end(), '\n');
  return bad_input("bad_card_file", fmt::format("line {}: {}", line, reason));
}

}  // namespace

std::vector<std::string_view> whole_lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string_view line_end_in(std::string_view text) {
  const auto end = text.find('\n');
  return end != std::string_view::npos && end > 0 && text[end - 1] == '\r' ? "\r\n" : "\n";
}

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string changed;
  for (std::string_view line : whole_lines_of(text)) {
    const bool has_end = line.ends_with('\n');
    if (has_end) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    changed.append(line).append(has_end ? line_end : "");
  }
  return changed;
}

Encoding encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return Encoding::utf8;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0'))
    return Encoding::utf16_le;
  return bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')
             ? Encoding::utf16_be
             : Encoding::utf8;
}

Result<std::string> decode_text(std::string_view bytes) {
  auto [text, is_whole] = convert(std::string(bytes), encoding_of(bytes), Encoding::utf8);
  const std::string valid = valid_utf8(text);
  const auto differs = std::mismatch(text.begin(), text.end(), valid.begin(), valid.end()).first;
  const auto good = static_cast<std::size_t>(differs - text.begin());
  if (!is_whole || good < text.size() || valid.size() != text.size()) {
    return not_text(std::string_view(text).substr(0, good),
                    "its encoding is not UTF-8 or UTF-16; save it as UTF-8");
  }
  if (const auto nul = text.find('\0'); nul != std::string::npos) {
    return not_text(std::string_view(text).substr(0, nul),
                    "it holds a NUL character; take that out, and save it as UTF-8");
  }
  if (text.find('\n') > text.find('\r') && text.find('\n') != text.find('\r') + 1) {
    return not_text("", "it ends in CR alone; save the file with LF or CRLF line endings");
  }
  return std::move(text);
}

std::string encode_text(std::string_view text, Encoding encoding) {
  Converted converted = convert(std::string(text), Encoding::utf8, encoding);
  return converted.is_whole ? std::move(converted.text) : std::string(text);
}

}  // namespace grid
