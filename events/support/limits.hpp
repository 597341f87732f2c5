#pragma once

#include <cstddef>

namespace grid::limits {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

inline constexpr std::size_t text_bytes = 1 * mib;  // A card's body, a goal, a note.
inline constexpr std::size_t title_characters = 60;
inline constexpr std::size_t block_bytes = 256 * kib;  // Front matter, a report's grid block.
inline constexpr std::size_t block_depth = 32;
inline constexpr std::size_t output_bytes = 64 * mib;  // Kept of one run.
inline constexpr std::size_t attachment_bytes = 25 * mib;
inline constexpr std::size_t attempts = 10;
inline constexpr std::size_t subcards = 1000;
inline constexpr std::size_t firing_depth = 8;  // Cards fired in a chain by triggers.

}  // namespace grid::limits
