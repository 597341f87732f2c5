#pragma once
// Fetching and pushing, never by force. What a remote turns down, or a remote that cannot be
// reached, is an error with the code "remote_refused".

#include <functional>

#include "effects/git/git.hpp"

namespace grid::git {

struct Remote {
  Repo repo;  // With the user's credentials, and a lock of its own.
  std::string name;
  /// For pushing: makes a scratch worktree of the commit and sets it up, for pre-push to judge.
  std::function<Result<fs::path>(const std::string& commit)> make_tree;
};

/// The one named `wanted`; if that is empty, the base's own, or the only one, or "origin".
Result<Remote> find_remote(Repo repo, const std::string& wanted, const std::string& base);
/// As git uses it, and then as it is written in the settings.
Result<std::vector<std::string>> urls_of(const Remote& remote);

/// The tip of its branch, or nothing if it has none of that name. Waits for any push that an
/// earlier daemon left running, so this is also the look-up after a crash.
Result<std::string> fetch(const Remote& remote, const std::string& branch);
/// The same, as it was last seen.
std::string last_fetched(const Remote& remote, const std::string& branch);
/// Whether the repository has the commit, after fetching `ref` for it if need be.
bool fetch_commit(const Remote& remote, const std::string& commit, const std::string& ref);

enum class Pushed { done, behind };
/// `behind` if the remote's branch has commits that `commit` lacks. A refusal by pre-push has the
/// code "hook_refused".
Result<Pushed> push(const Remote& remote, const std::string& commit, const std::string& branch);

/// The tips of a base branch. The remote's is empty if none is used, or it has no such branch.
struct Bases {
  std::string local;
  std::string remote;
};
Result<bool> either_holds(const Repo& repo, const Bases& bases, const std::string& commit);
/// The same for its changes, in whatever commits; see has_changes_of.
Result<bool> either_has_changes_of(const Repo& repo, const Bases& bases, const std::string& commit,
                                   const std::vector<std::string>& aside = {});
/// The latest commit that `commit` shares with either.
Result<std::string> fork_point(const Repo& repo, const Bases& bases, const std::string& commit);
/// The remote's, if it has news and the local one has nothing that it and `work` both lack.
/// `work` may be empty.
Result<std::string> newest_base(const Repo& repo, const Bases& bases, const std::string& work);
/// The same, but refuses if merging the work there would give nothing that can be pushed.
Result<std::string> base_to_push_on(const Remote& remote, const std::string& branch,
                                    const Bases& bases, const std::string& work);

/// The base as it was just before a forge put `heads` on it as `landed`, by a merge commit, a
/// squash or a rebase.
Result<std::string> base_before(const Repo& repo, const std::string& landed,
                                const std::vector<std::string>& heads);

}  // namespace grid::git
