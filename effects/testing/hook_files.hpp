#pragma once

#include <string_view>
#include <vector>

namespace grid::testing {

struct HookFile {
  std::string_view name;
  std::string_view text;
};

/// The files of hooks/, as they were at build time.
std::vector<HookFile> hook_files();

}  // namespace grid::testing
