#pragma once
// The hooks, filters and merge drivers that Grid's git sets off for a card. They run what its
// agents wrote, so they run on its tree and in its sandbox. Git itself, and signing, stay outside.

#include <functional>
#include <mutex>

#include "effects/git/own_state.hpp"
#include "effects/git/parts/config.hpp"

namespace grid::git {

struct HookContext {
  fs::path tree;            // The card's own. It stands in for the user's checkout.
  fs::path worktrees;       // Holds all of Grid's.
  fs::path calls;           // Holds what each command of git needs meanwhile.
  Environment environment;  // With nothing that signs, or opens a remote.
  /// The commits on the card's branch are steps that no history keeps, so no hook sees their
  /// messages.
  bool makes_steps = false;
  /// Puts a program in the card's sandbox. Empty if it has none.
  std::function<Result<Program>(Program, const OwnState&)> confine;
  /// Runs a hook on the card's runner, with a folder of git's state. Empty if it has none.
  std::function<Result<Finished>(Program, const fs::path& state)> run_elsewhere;

  /// The repository's settings, read again when its file changes. Thread-safe.
  Result<std::shared_ptr<const Config>> config(const Repo& repo) const;

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Config> config_;
  mutable fs::file_time_type config_time_;
};

inline bool is_sandboxed(const Repo& repo) {
  return repo.hooks && repo.hooks->confine;
}

Result<bool> has_any_hook(const Repo& repo, const std::vector<std::string>& names);

/// In the order in which they run.
inline const std::vector<std::string> message_hooks = {"prepare-commit-msg", "commit-msg"};

/// The message as those hooks leave it, when they run in `tree`. A refusal has the code
/// "message_refused".
Result<std::string> run_message_hooks(const Repo& repo, const fs::path& tree,
                                      const std::string& message);

struct Push {
  std::string remote;
  std::string url;
  std::string refs;  // The lines that git would give the hook.
};
Result<bool> has_push_hook(const Repo& repo);
/// Runs pre-push in `tree`, without Git LFS's upload. A refusal has the code "hook_refused".
Result<> run_push_hook(const Repo& repo, const fs::path& tree, const Push& push);

/// Copies in the hooks that the user's checkout has as untracked files, such as husky's.
Result<> provide_hooks(const Repo& repo, const fs::path& tree);
/// After a sandboxed set-up, whose own state is in `folder`: the hooks that it installed count for
/// that tree, where the user has none of the name.
Result<> adopt_hooks(const Repo& repo, const fs::path& tree, const fs::path& folder);
/// Without a sandbox, an installer may have pointed the user's hooks or settings into a worktree.
/// They then get the same path in the user's checkout.
Result<> release_hooks(const Repo& repo, const fs::path& tree);

}  // namespace grid::git
