#pragma once
// Markdown files with front matter, as other tools write them. Private to this folder.

#include "effects/cards/data.hpp"
#include "effects/import/collection.hpp"

namespace grid::importing {

struct Document {
  std::string front_matter;
  data::Value keys;  // Those that can be read.
  std::string body;

  /// Empty if the key is missing, or holds more than a text.
  std::string text(std::string_view key) const { return std::string(keys[key].text); }
  /// A lone text is a list of one.
  std::vector<std::string> list(std::string_view key) const;
};

/// Nothing if it is no text, which is then one of the collection's problems.
std::optional<Document> read_document(const fs::path& file, Collection& collection);

/// `path` itself if it is a file, or else those below it, with numbers in names counted as numbers.
/// Hidden folders and links to folders are not entered.
Result<std::vector<fs::path>> markdown_files(const fs::path& path);

/// The section that keeps an item's own fields, word for word.
std::string with_original(std::string_view body, std::string_view origin, std::string_view fields,
                          std::string_view language);

}  // namespace grid::importing
