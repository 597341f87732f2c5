#pragma once
// What a project tells its agents, and what it denies them. Left to itself an agent would take both
// from its worktree, where an earlier run may have changed them, and start the hooks beside them.

#include <functional>
#include <set>

#include "effects/agents/agent.hpp"

namespace grid {

/// Paths are relative to the project's top.
struct ProjectFiles {
  std::set<std::string> committed;
  std::function<Result<std::string>(const std::string&)> read_committed;
  std::set<std::string> own;  // The user's, which git does not track.
  fs::path own_folder;        // Holds those.
  fs::path home;

  /// Empty if there is no such file.
  Result<std::string> read(const std::string& path) const;
};

/// Whether some agent takes instructions or rules from a file at that path.
bool guides_agents(const fs::path& path);

/// Makes `folder` again, to hold the instructions.
Result<Guidance> prepare_guidance(const AgentAccount& account, const ProjectFiles& files,
                                  const fs::path& folder);

}  // namespace grid
