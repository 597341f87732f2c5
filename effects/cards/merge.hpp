#pragma once
// Merging texts by their lines, whatever these end in.

#include <string>
#include <string_view>

namespace grid {

struct Merged {
  std::string text;
  bool is_whole = true;  // Otherwise both changed the same lines, and `ours` stands there.
};

/// Both sides' changes to `base`. Changes to neighbouring lines merge, and so do additions at one
/// place. It ends its lines in `line_end`, unless only `theirs` has changed.
Merged merge_texts(std::string_view base, std::string_view ours, std::string_view theirs,
                   std::string_view line_end);

enum class Kept {
  nothing_added,
  all,
  all_with_more,  // More has been typed into some of the lines.
  not_all,
};

/// Whether `later` has the lines that `earlier` added to `base`.
Kept additions_kept(std::string_view base, std::string_view earlier, std::string_view later);

}  // namespace grid
