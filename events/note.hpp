#pragma once

#include <functional>

#include "events/schema/common.hpp"

namespace grid {

/// Gives the text of a blob.
using BlobReader = std::function<std::string(const Blob&)>;

/// What a reader gives in place of a text that has been erased.
inline constexpr std::string_view erased_text = "[erased]";

/// Nothing if it has been erased, or cannot be read.
std::optional<std::string> read_intact(const Blob& blob, const BlobReader& read);

/// The engine's words, then what they quote.
std::string spell_out(const Note& note, const BlobReader& read);

}  // namespace grid
