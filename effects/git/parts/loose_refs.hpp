#pragma once
// A ref that was written lately is a file that holds a commit's id, and reading that spares a call
// of git. Where these give nothing, only git can tell: the ref may be packed, symbolic, in a
// reftable, or not there.

#include "effects/git/call.hpp"

namespace grid::git {

/// By its look alone.
bool is_full_id(std::string_view text);

/// `name` is in full, and is of a ref that all worktrees share.
std::optional<std::string> loose_ref(const Repo& repo, std::string_view name);
/// The commit that a checkout is at.
std::optional<std::string> loose_head(const Repo& repo, const fs::path& checkout);

}  // namespace grid::git
