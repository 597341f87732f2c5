#pragma once
// What a tree holds of earlier runs. No link is followed.

#include "effects/testing/reports.hpp"

namespace grid::testing {

struct ReportFile {
  fs::path path;
  Runner runner = Runner::junit;
  bool is_named = false;  // By `junit_files`.
  std::string stamp;      // One line, which changes when the file is written.
};

struct TreeScan {
  std::vector<ReportFile> reports;  // Sorted by path.
  /// Folders that would let Python or Gradle take an earlier run's word for something.
  std::vector<fs::path> caches;
  std::vector<fs::path> site_packages;  // Of Python's virtual environments.
};

TreeScan scan_tree(const Harness& harness);
/// Removes those caches, and has those environments find the hooks.
Result<> clear_for_run(const TreeScan& scan);

}  // namespace grid::testing
