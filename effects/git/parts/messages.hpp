#pragma once
// The messages of Grid's commits.

#include "effects/git/call.hpp"

namespace grid::git {

/// Of one line, with the owner's trailers.
std::string commit_message(const Owner& owner, std::string_view subject);

struct Wording {
  std::vector<std::string> messages;  // The best first. Each is a subject, and perhaps a body.
  std::string kind = "chore";         // What Conventional Commits would call the change.
  std::vector<std::string> co_authors;
};

/// The first message, or plainer form of one, that the hooks of `tree` accept, with its trailers
/// and as they leave it. The error has the code "message_refused" and quotes the first refusal.
Result<std::string> accepted_message(const Repo& repo, const fs::path& tree, const Owner& owner,
                                     const Wording& wording);

/// For a commit on the card's own branch.
Result<std::string> message_on_branch(const Repo& repo, const fs::path& tree, const Owner& owner,
                                      std::string_view subject);

}  // namespace grid::git
