#pragma once
// Running git, for this folder's own use.

#include "effects/git/git.hpp"

namespace grid::git {

using Paths = std::vector<std::string>;

struct Call {
  fs::path folder;
  Arguments arguments;
  std::string input;
  Environment variables;           // Added to the repository's.
  bool has_final_message = false;  // So the hooks that write or judge one are left out.
};

/// The standard output of a command that changes nothing and must succeed.
Result<std::string> query(const Repo& repo, const Call& call);
/// The same, for output that is one line.
Result<std::string> read_line(const Repo& repo, const fs::path& folder, const Arguments& arguments);
/// The same, for output under -z.
Result<Paths> read_paths(const Repo& repo, const fs::path& folder, const Arguments& arguments);
/// For a command that says yes with status 0 and no with status 1.
Result<bool> ask(const Repo& repo, const fs::path& folder, const Arguments& arguments);

/// A command that writes or may run hooks, under the repository's lock. Any status is a result.
Result<Finished> try_change(const Repo& repo, const Call& call);
/// Its trimmed output. A status other than 0 is an error that quotes git.
Result<std::string> change(const Repo& repo, const Call& call);

/// The same command, with no hook run for it.
Call without_hooks(Call call);

/// For a command that can set off neither a hook nor a filter.
Repo without_hook_context(Repo repo);

/// The end of what git said, safe to show.
std::string complaint_of(const Finished& finished);
/// Has the code "git_timeout" or "git_failed".
Failure git_failure(const Repo& repo, const Arguments& arguments, const Finished& finished);

Paths split_at_nul(std::string_view text);
std::string join_with_nul(const Paths& paths);

}  // namespace grid::git
