#pragma once
// The top-level entries of front matter, each read on its own. Private to this folder.

#include "effects/cards/front_matter.hpp"

namespace grid::front_matter {

/// The views point into the text.
struct Entry {
  std::string_view lines;
  std::string_view lead;   // Up to its colon, and with it. Empty if the line is no entry at all.
  std::string_view value;  // All that follows.
  std::optional<FileKey> key;
};

/// Whether its value holds the numbers of cards.
bool names_cards(std::optional<FileKey> key);

/// Comments and blank lines between entries belong to none.
std::vector<Entry> entries_of(std::string_view keys);

struct Fault {
  std::string reason;
  std::size_t line = 0;  // Within the entry, from 0.
};

/// In its usual spelling, if the key is one of Grid's.
tl::expected<std::string, Fault> value_of(const Entry& entry);

/// From its "#" to the end of the line, or empty.
std::string_view comment_in(std::string_view line, std::optional<FileKey> key);

/// YAML on one line that reads back as `value`.
std::string yaml_of(FileKey key, const std::string& value);

}  // namespace grid::front_matter
