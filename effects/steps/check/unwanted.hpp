#pragma once
// Keeping what nobody meant to commit out of a card's branch.

#include "effects/context/workspace_context.hpp"
#include "effects/git/screen/sift.hpp"
#include "effects/git/worktree.hpp"
#include "rules/proof/observation.hpp"
#include "rules/state/world.hpp"

namespace grid {

class EffectContext;

/// The files and folders that the plans of the card and its subcards name, or that it reverts.
git::Paths named_paths(const WorkspaceContext& workspace, const rules::World& world,
                       const rules::Card& card);

/// If a commit of `base..tip` holds such a thing, the work from there on is committed again without
/// it. Returns the tip. Takes the repository's turn by itself.
Result<std::string> clean_history(const EffectContext& context, const git::Worktree& tree,
                                  const std::string& base, const std::string& tip);

struct LeftOut {
  std::vector<rules::Observation> gaps;
  std::vector<std::string> byproducts;
};
/// What is in the card's worktree, and in no commit.
Result<LeftOut> left_out_of_commit(const EffectContext& context, const git::Worktree& tree);

/// For commits that leave without a check.
Result<> require_fit_to_publish(const WorkspaceContext& workspace, const rules::World& world,
                                const rules::Card& card, const std::string& base,
                                const std::string& tip);

}  // namespace grid
