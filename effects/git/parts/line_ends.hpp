#pragma once
// A file that was committed before the settings for its line ends, or its filter, looks changed to
// git for ever, since adding it would convert it. Nobody has changed it.

#include "effects/git/parts/status.hpp"

namespace grid::git {

/// Those that are as the index has them, but for line ends that git converts. In doubt, none.
std::set<std::string> seemingly_changed(const Repo& repo, const fs::path& checkout,
                                        const std::vector<Change>& changes);

/// Git would refuse to overwrite such files on the way to `commit`. This has it take those for
/// unchanged. If that fails, git's refusal names them.
void settle_line_ends(const Repo& repo, const fs::path& checkout, const std::string& commit);

}  // namespace grid::git
