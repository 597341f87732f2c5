#pragma once
// Files below a folder that a run writes, perhaps at this moment. No link is ever followed.

#include "events/support/files.hpp"

namespace grid {

/// Nothing unless it is a plain file, and of at most `most` bytes.
std::optional<std::string> read_beneath(const fs::path& top, const fs::path& inner,
                                        std::size_t most);

/// Copies a file of the user's, with its mode and time. Missing folders are made.
Result<> copy_beneath(const fs::path& file, const fs::path& top, const fs::path& inner);
Result<> write_beneath(const fs::path& top, const fs::path& inner, std::string_view text);

Result<> link_beneath(const fs::path& top, const fs::path& inner, const std::string& target);
/// A file or a link, and the folders that this leaves empty.
void remove_beneath(const fs::path& top, fs::path inner);

}  // namespace grid
