#include "events/note.hpp"

namespace grid {

std::optional<std::string> read_intact(const Blob& blob, const BlobReader& read) {
  std::string text = read(blob);
  if (text.size() != blob.size || text == erased_text) return std::nullopt;
  return text;
}

std::string spell_out(const Note& note, const BlobReader& read) {
  if (!note.quote) return note.text;
  const std::string quote = read(*note.quote);
  if (note.text.empty()) return quote;
  const bool has_lines = quote.find('\n') != std::string::npos;
  return note.text + (has_lines ? "\n" : " ") + quote;
}

}  // namespace grid
