#pragma once
// Which repository is a project's. It is one that holds the project's first commit, or whose git
// folder has the project's mark: that is quicker to see, and outlasts a rewritten history.

#include "effects/context/workspace_context.hpp"

namespace grid {

/// Whether the checkout at `root` is the project's very repository, or a copy of that.
bool is_marked_as(const WorkspaceContext& workspace, const rules::ProjectEntry& project,
                  const fs::path& root);
/// As a clone does. So may any repository, if the project has no first commit to tell by.
bool has_history_of(const rules::ProjectEntry& project, const git::Repo& repo);

/// Fails, naming the ways on, unless the project's folder holds its repository.
Result<> require_repository(const WorkspaceContext& workspace, const rules::World& world,
                            ProjectId project);

}  // namespace grid
