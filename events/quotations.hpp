#pragma once

#include <unordered_map>

#include "events/note.hpp"
#include "events/schema/rpc.hpp"

namespace grid {

/// Reads the texts that came with a reply's records. Valid for as long as they are.
inline BlobReader reader_of(const std::vector<Quotation>& quotations) {
  std::unordered_map<std::string_view, std::string_view> texts;
  for (const Quotation& quotation : quotations) texts[quotation.id] = quotation.text;
  return [texts = std::move(texts)](const Blob& blob) {
    const auto found = texts.find(blob.id);
    return std::string(found == texts.end() ? "[not available]" : found->second);
  };
}

}  // namespace grid
