#pragma once
// Putting work into a pull request. All of it may be repeated, also after being killed half way.

#include <map>

#include "effects/forge/forge.hpp"

namespace grid::forge {

/// Pushes the commit unless the remote has it.
Result<git::Pushed> try_push(const git::Remote& remote, const std::string& branch,
                             const std::string& commit);
/// The same, but refuses a branch there that has other commits.
Result<> push_branch(const git::Remote& remote, const std::string& branch,
                     const std::string& commit);

struct Remotes {
  git::Remote target;
  git::Remote source;  // For the card's branch.
};

/// The pull request of the commit: the branch's open one after a push, or one that has ended with
/// this commit in it, or else a new one. A branch whose pull request has ended is not pushed to
/// again, and the name gets a suffix.
Result<PullRequest> publish(const Forge& forge, const Remotes& remotes, Offer offer);

/// Rewrites Grid's part of the description. What people have written around it stays.
Result<> keep_described(const Forge& forge, const Sight& sight, const std::string& body);

struct Answers {
  std::string commit;
  bool has_changed = false;
  std::map<std::string, std::string> by_key;  // The agent's, as far as it has given any.
};

/// One reply on the thread of each remark among `concerns`. Returns how many threads those are.
Result<std::uint32_t> reply_to(const Forge& forge, const Sight& sight,
                               const std::vector<Concern>& concerns, const Answers& answers);

}  // namespace grid::forge
