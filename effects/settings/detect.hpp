#pragma once
// What a project's own files say about how it is tested and set up.

#include "events/support/files.hpp"

namespace grid {

// These two look at the root, or else at its sub-folder `part`, and give a command to run there.

/// Empty if there is none; npm's default script is no test.
std::string detect_test_command(const fs::path& root, const fs::path& part = {});
/// From the lockfile. Empty if nothing needs installing.
std::string detect_setup_command(const fs::path& root, const fs::path& part = {});

/// "npm", "pnpm", "yarn" or "bun".
std::string detect_node_manager(const fs::path& root);

/// Changes whenever a lockfile or a manifest's dependencies do, in the root or in one of those
/// sub-folders, so that set-up runs again.
std::string dependency_digest(const fs::path& root, const std::vector<std::string>& parts = {});
/// Whether a file of that name is a lockfile or a manifest.
bool is_dependency_file(std::string_view name);

}  // namespace grid
