#pragma once
// What a sandboxed pre-commit hook has staged. It comes out as a pack, which git checks as it would
// a stranger's, so that the hook's own index is never opened outside.

#include "effects/git/git.hpp"

namespace grid::git {

/// For `sh -c`, with the hook and its arguments. A worker may have no program besides git.
inline constexpr const char* start_and_pack_staged = R"sh(index=$GIT_INDEX_FILE
before=$(git hash-object --stdin <"$index")
"$0" "$@" || exit
[ "$(git hash-object --stdin <"$index")" != "$before" ] || exit 0
git write-tree >"$index.tree" &&
  git pack-objects -q --revs --local --missing=allow-any --stdout <"$index.tree" >"$index.pack")sh";

/// Goes before that, or any other start of a hook, on a runner.
inline constexpr const char* unpack_staged =
    R"sh(git unpack-objects -q <"$GIT_INDEX_FILE.staged" && git update-index -q --refresh
)sh";

/// Stages the same in `index`, while git waits for the hook. `copy` is the hook's git folder.
Result<> take_staged(const Repo& repo, const fs::path& tree, const fs::path& index,
                     const fs::path& copy);

}  // namespace grid::git
