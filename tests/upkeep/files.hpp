#pragma once

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// The content of each file under `folder`, by its path from there.
inline std::map<fs::path, std::string> files_under(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    files[entry.path().lexically_relative(folder)] = read_file(entry).value_or("");
  }
  return files;
}

inline void stop_daemon(const Workspace& workspace) {
  const int pid = workspace.daemon_pid();
  workspace.ctl({"server", "stop"});
  BOOST_TEST_REQUIRE(eventually([&] { return !is_alive(pid); }));
}

}  // namespace grid::test
