#pragma once

#include <memory>

#include "events/schema/common.hpp"

namespace grid {

/// Texts on their way to the store, which writes them with the batch that names them.
/// Link the target `digest`.
class Blobs {
 public:
  static constexpr std::size_t salt_bytes = 16;

  struct Entry {
    std::string id;
    std::shared_ptr<const std::string> salted;  // Shared, since a transcript is large.
  };

  /// The salt keeps anyone from confirming a guess at a text that has been erased.
  Blob add(std::string_view text);
  /// A note with the engine's `words`, which quotes `text` unless that is empty.
  Note quote(std::string words, std::string_view text);

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace grid
