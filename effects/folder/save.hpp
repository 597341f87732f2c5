#pragma once
// What someone meant by a save of a card's file: its difference from the version that they had.

#include "effects/cards/front_matter.hpp"
#include "effects/folder/card_log.hpp"

namespace grid {

/// A file that can be read.
struct Save {
  std::string text;  // In UTF-8.
  FileKeys keys;

  std::string value(FileKey key) const { return keys.contains(key) ? keys.at(key) : ""; }
  /// 0 if it names none.
  Seq rev() const;
};

/// Enforces the limits on a file. An error names the line.
Result<Save> read_save(std::string_view bytes);

struct Meaning {
  FileKeys edits;
  ReplaceText text;
  bool is_whole = true;   // Otherwise some of the save is not in that text.
  bool is_grids = false;  // It is an older version of the file, and nothing more.
};

/// `written` is the rev that Grid last wrote to the file, or 0.
Result<Meaning> meaning_of(const Save& save, CardLog& log, const rules::World& world,
                           const rules::Card& card, Seq written);

}  // namespace grid
