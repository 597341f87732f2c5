#pragma once
// What the three forges are made of. Private to this folder.

#include "effects/forge/client.hpp"
#include "effects/forge/forge.hpp"

namespace grid::forge {

struct Projects {
  std::string target;
  std::string source;  // That has the cards' branches.

  bool is_a_fork() const { return source != target; }
};

SharedForge make_github(Server server, Projects projects);
SharedForge make_gitlab(Server server, Projects projects);
SharedForge make_gitea(Server server, Projects projects);

// Each of these gives null, nothing or 0 wherever the answer has another shape than was expected.
const Json& at(const Json& json, const char* pointer);
const Json& at(const std::shared_ptr<const Json>& json, const char* pointer);
std::string prose_at(const Json& json, const char* pointer);
/// On one line.
std::string text_at(const Json& json, const char* pointer);
std::uint64_t number_at(const Json& json, const char* pointer);
/// No time if there is none.
Time time_at(const Json& json, const char* pointer);
/// It will be an argument of git's, so it is nothing else.
std::string commit_at(const Json& json, const char* pointer);

/// As one part of a path or a query.
std::string escaped(std::string_view text);
/// Takes any forge's word for how a check stands.
CheckState check_state(const std::string& word);
/// Sums the sight's checks and objectors up in its pull request.
Sight summed_up(Sight sight);
Result<PullRequest> require_number(PullRequest request);
Failure not_to_be_merged(const std::string& why);

}  // namespace grid::forge
