#pragma once
// Telling that a file is unchanged, without reading it.

#include <chrono>
#include <cstdint>
#include <string>

namespace grid::settings {

struct Stamp {
  int error = 0;  // From stat(2), and then nothing else is set.
  bool is_regular = false;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::chrono::nanoseconds changed{};

  /// Whether any later change is sure to give another stamp. File systems keep time in steps, so
  /// two writes in quick succession may leave the same one.
  bool is_settled() const;
  bool operator==(const Stamp&) const = default;
};

/// Follows links.
Stamp stamp_of(const std::string& path);

}  // namespace grid::settings
