#pragma once
// What lies in a harness's folder. The files of hooks/ know these names too.

#include <string_view>

namespace grid::testing::layout {

// Node's tools neither measure nor transpile what lies in a folder of this name.
inline constexpr std::string_view hooks = "node_modules";
inline constexpr std::string_view shims = "shims";          // It goes first on the PATH.
inline constexpr std::string_view selection = "selection";  // Only a narrow run has it.
inline constexpr std::string_view reports = "reports";      // FORMAT.RANDOM for each invocation.
// The JUnit file of ctest lies in the folder itself, under the name of its log.
inline constexpr std::string_view foreign_code = "foreign-code";  // A path on each line.
inline constexpr std::string_view old_reports = "old-reports";    // The tree's, before the run.

}  // namespace grid::testing::layout
