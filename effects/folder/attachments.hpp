#pragma once
// A card's attachments, in a folder beside its file. They only ever go from the log to the disk.

#include "effects/folder/card_log.hpp"
#include "effects/folder/written.hpp"

namespace grid {

/// Writes those that are new or missing, and notes them in `written`.
Result<> write_attachments(const fs::path& folder, CardLog& log, const rules::Card& card,
                           Written& written);
/// Leaves whatever someone else has put there.
void remove_attachments(const fs::path& folder, const rules::Card& card, const Written& written);

}  // namespace grid
