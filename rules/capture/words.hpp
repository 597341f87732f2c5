#pragma once
// What a card's text is about, as far as its words tell.

#include <string>
#include <string_view>
#include <vector>

namespace grid::rules {

/// In lower case and in order, without the punctuation around them.
std::vector<std::string> words_of(std::string_view text);

/// Its first words, each with a space on both sides, so that a phrase matches whole words only.
std::string spaced(std::string_view text);
/// The first of `phrases`, which have "|" between them, that the spaced `words` hold; empty if
/// none. One that starts with "^" must open them, and one that ends in "*" may go on.
std::string_view find_phrase(const std::string& words, std::string_view phrases);
inline bool has_phrase(const std::string& words, std::string_view phrases) {
  return !find_phrase(words, phrases).empty();
}

/// The words that carry a title's meaning, whatever their order and ending. Hashed and sorted.
using Terms = std::vector<std::size_t>;
Terms terms_of(std::string_view title);
/// From 0 for no term in common to 1 for the same terms.
double likeness(const Terms& one, const Terms& other);
bool ask_the_same(const Terms& one, const Terms& other);

struct NamedFile {
  explicit NamedFile(std::string typed);
  /// "cart.py" may be "src/cart.py", but "tests/cart.py" is not.
  bool may_be(const NamedFile& other) const;

  std::string path;
  std::size_t name_hash;  // Of the path's last part, to tell most files apart quickly.
};

inline constexpr std::size_t most_named_files = 32;
/// The first paths and names of files in the text, each once.
std::vector<NamedFile> files_in(std::string_view text);

}  // namespace grid::rules
