#pragma once
// Line ends and encodings, which are the choice of whoever saves a file.

#include "events/error.hpp"

#include "events/text.hpp"

namespace grid {

/// Each with its end.
std::vector<std::string_view> whole_lines_of(std::string_view text);
/// That of its first line: LF or CRLF.
std::string_view line_end_in(std::string_view text);
std::string with_line_ends(std::string_view text, std::string_view line_end);

enum class Encoding { utf8, utf16_le, utf16_be };

Encoding encoding_of(std::string_view bytes);
/// UTF-8, with the BOM if there is one. Fails, naming the line, if the bytes are no text.
Result<std::string> decode_text(std::string_view bytes);
std::string encode_text(std::string_view text, Encoding encoding);

}  // namespace grid
