#pragma once
// Starting git so that it finds a stand-in wherever it would start a hook or a driver.

#include "effects/git/hooks.hpp"

namespace grid::git {

enum class Command {
  reads,
  writes,
  commits_as_worded,  // Writes, without the hooks for its message.
};

/// Runs git for a repository that has a HookContext. Fails, for one with the code "no_sandbox", if
/// a hook or a driver could not be started: git is then ended, and does not go on without it.
Result<Finished> run_diverted(const Repo& repo, Program git, Command command);

}  // namespace grid::git
