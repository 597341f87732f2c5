#pragma once
// Projects in sub-folders of a repository. Commands start at its root, so they must lead there.

#include "effects/git/git.hpp"

namespace grid {

/// The sub-folders of a checkout in which git tracks a manifest, from its root and sorted.
Result<std::vector<std::string>> project_folders(const git::Repo& repo, const fs::path& checkout);

/// The root's own test command, or else one that runs those of all the projects up to two levels
/// down. Empty if there is none, or if those are too many.
Result<std::string> detect_tests_of(const git::Repo& repo);
/// For the root, and for each project whose folder the test command enters.
Result<std::string> detect_setup_for(const git::Repo& repo, const std::string& test_command);

/// What does, from the root, what `command` does when it is typed in `folder`. It stays as it is
/// if it plainly means the root, or if nothing says that it means another place.
Result<std::string> as_run_from_root(const git::Repo& repo, const fs::path& folder,
                                     const std::string& command);

}  // namespace grid
