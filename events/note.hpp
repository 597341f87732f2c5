#pragma once

#include <functional>

#include "events/schema/common.hpp"

namespace grid {

/// Gives the text of a blob.
using BlobReader = std::function<std::string(const Blob&)>;

/// The engine's words, then what they quote.
std::string spell_out(const Note& note, const BlobReader& read);

}  // namespace grid
