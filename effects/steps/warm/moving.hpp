#pragma once
// What a set-up makes may hold the path of its tree, as a virtual environment's scripts do.

#include "effects/steps/warm/walk.hpp"

namespace grid::warm {

// The folders of a copy.
inline constexpr std::string_view tree_part = "tree";
inline constexpr std::string_view home_part = "home";
inline constexpr std::string_view hooks_part = "hooks";

/// Some of what a set-up made.
struct Part {
  std::string_view name;
  fs::path root;
  Paths paths;
};

/// Paths are from the root of a copy.
struct Findings {
  std::uint64_t bytes = 0;
  Paths naming_source;
  Paths left_out;  // Python makes these again.
};

/// Fails if they could not work in another tree than `source`.
Result<Findings> examine(const std::vector<Part>& parts, const fs::path& source);

/// Makes a text file or a link of a copy name the tree `to` instead.
Result<> move_mentions(const fs::path& file, const std::string& from, const std::string& to);

}  // namespace grid::warm
