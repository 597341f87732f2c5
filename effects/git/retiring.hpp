#pragma once
// The refs of cards whose worktrees are closed. Each ref slows the user's own git a little, and a
// loose one more. All may be repeated. Callers serialise those that write.

#include "effects/git/git.hpp"

namespace grid::git {

/// Replaces the owner's pins with one ref, to a commit that has them all as its parents. Now and
/// then it also does a share of what tidy_refs does.
Result<> retire_refs(const Repo& repo, const Owner& owner);
/// The same for every card that has no worktree. Then it packs the repository's refs.
Result<> tidy_refs(const Repo& repo, const std::string& workspace_id);

struct RetiredCard {
  CardId card = 0;
  bool has_pins = false;
};
/// Those that have refs, and no worktree.
Result<std::vector<RetiredCard>> retired_cards(const Repo& repo, const std::string& workspace_id);

/// Whether a card has pinned that very commit.
bool is_pinned_by_a_card(const Repo& repo, std::string_view commit);

/// Removes the refs of a card that has no worktree, so that git may collect what only they hold.
Result<> let_go(const Repo& repo, const Owner& owner);

}  // namespace grid::git
