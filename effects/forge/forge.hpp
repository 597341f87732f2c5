#pragma once
// Pull requests on GitHub and merge requests on GitLab, through the user's `gh api` and `glab api`.
// All calls block. A fault that may pass is an error with the code "forge_unreachable", and any
// other has "remote_refused".

#include "effects/git/remote.hpp"
#include "events/schema/work.hpp"

namespace grid::forge {

struct Address {
  std::string host;
  std::string project;  // "owner/name", or a longer path on GitLab.
  bool is_ssh = false;  // Then the host may be an alias.
};
/// Nothing for a remote that is a local path.
std::optional<Address> address_in(const std::string& url);

enum class Kind { github, gitlab };

struct Forge {
  git::Remote remote;
  Kind kind = Kind::github;
  Address address;
};
/// By the name of the remote's host, or else by which of the two programs is logged in to it.
Result<Forge> forge_of(const git::Remote& remote);

struct Offer {
  std::string branch;
  std::string commit;
  std::string target;
  std::string title;
  std::string body;
  bool is_draft = false;
};

/// Pushes the commit unless the remote has it. Refuses a branch there that has other commits.
Result<> push_branch(const git::Remote& remote, const std::string& branch,
                     const std::string& commit);

/// The pull request of the commit: the branch's open one after a push, or one that has ended with
/// this commit in it, or else a new one. A branch whose pull request has ended is not pushed to
/// again, and the name gets a suffix. May be repeated, also after being killed half way.
Result<PullRequest> publish(const Forge& forge, Offer offer);

/// With its checks and reviews.
Result<PullRequest> look_at(const Forge& forge, std::uint64_t number);

/// Where the remote keeps the head of a pull request, even when its branch is gone.
std::string head_ref(Kind kind, std::uint64_t number);

}  // namespace grid::forge
