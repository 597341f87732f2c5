#pragma once
// A card, as its remote and its forge are to see it.

#include "effects/forge/offers.hpp"
#include "effects/steps/commands.hpp"

namespace grid {

bool uses_a_remote(Delivery delivery);
Result<git::Remote> remote_of(const WorkspaceContext& workspace, const git::Repo& repo,
                              const rules::Card& card);

/// The local base, and the remote's as last fetched.
git::Bases known_bases(const WorkspaceContext& workspace, const git::Repo& repo,
                       const rules::Card& card);

/// The card's remote, to push to. If the project has a pre-push hook, a push leaves a scratch
/// worktree at `tree`, for the caller to close.
Result<git::Remote> remote_for_pushes(const EffectContext& context, Commands& commands,
                                      const fs::path& tree);

/// Where the card's branch goes, and under which name: its open pull request's, or else its own.
Result<git::Remote> branch_remote_of(const EffectContext& context);
std::string published_branch(const rules::Card& card);

/// False too once it has moved to another project, where the number means another issue.
bool follows_an_issue(const rules::Card& card);

/// Markdown: the evidence of its last check, and the grave findings that were not fixed.
std::string evidence_on(const rules::Card& card, const BlobReader& read);

/// Its body is that evidence, and then the card's last Review block.
forge::Offer offer_of(const WorkspaceContext& workspace, const rules::Card& card,
                      std::string commit);

/// A warning if publishing `commit` takes along commits of the local base. Otherwise empty.
std::string unpushed_warning(const git::Remote& remote, const rules::Card& card, git::Bases bases,
                             const std::string& commit);

}  // namespace grid
