#include "effects/forge/api.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/pattern.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

using Names = std::set<std::string>;

constexpr int needs_login = 4;  // An exit status of gh's.

/// Null wherever the answer has another shape than was expected.
const Json& at(const Json& json, const char* pointer) {
  static const Json nothing;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : nothing;
}

std::string text_at(const Json& json, const char* pointer) {
  const Json& value = at(json, pointer);
  return value.is_string() ? one_line(value.get<std::string>()) : "";
}

std::uint64_t number_at(const Json& json, const char* pointer) {
  const Json& value = at(json, pointer);
  return value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
}

/// It will be an argument of git's, so it must be nothing else.
std::string commit_at(const Json& json, const char* pointer) {
  std::string commit = text_at(json, pointer);
  return commit.find_first_not_of("0123456789abcdef") == std::string::npos ? commit : "";
}

std::string escaped(std::string_view text) {
  std::string url;
  for (const unsigned char byte : text) {
    const bool is_plain = byte < 128 && (std::isalnum(byte) != 0 || byte == '-' || byte == '_');
    url += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

Failure failure_of(const Forge& forge, const std::string& program, const Finished& finished) {
  const std::string said = shorten(one_line(finished.err + " " + finished.out), 1000);
  const bool is_final = finished.status == needs_login || partial_match(said, R"(HTTP 4\d\d)");
  const bool may_pass = !is_final || partial_match(said, "(?i)HTTP 408|HTTP 429|rate limit");
  return failed(
      may_pass ? "forge_unreachable" : "remote_refused",
      fmt::format("{} failed: {}", program, finished.timed_out ? "no answer came" : said),
      fmt::format("see `{} auth status --hostname {}`, then retry", program, forge.address.host));
}

/// `path` is under the project's. With a body it is a POST, which a later daemon can wait for.
Result<Json> call(const Forge& forge, const std::string& path, const Json& body = {}) {
  const bool is_github = forge.kind == Kind::github;
  const std::string name = is_github ? "gh" : "glab";
  const git::Repo& repo = forge.remote.repo;
  const std::string project =
      is_github ? "repos/" + forge.address.project : "projects/" + escaped(forge.address.project);
  Program program{.argv = {name, "api", "--hostname", forge.address.host, project + "/" + path},
                  .folder = "/",
                  .environment = repo.environment};
  if (!find_program(name, program.environment["PATH"])) {
    return failed("remote_refused",
                  fmt::format("pull requests on {} need {}", forge.address.host, name),
                  fmt::format("install it and run `{} auth login`, then retry", name));
  }
  for (const char* colouring : {"GH_FORCE_TTY", "CLICOLOR_FORCE"})
    program.environment.erase(colouring);
  program.environment["GH_NO_UPDATE_NOTIFIER"] = "1";
  program.environment["GLAB_CHECK_UPDATE"] = "false";
  if (!body.is_null()) {
    program.argv.insert(program.argv.end(), {"--method", "POST", "--header",
                                             "Content-Type: application/json", "--input", "-"});
    program.input = json_line(body);
  }
  const Finished finished =
      GRID_TRY(body.is_null() ? run_to_end(program) : run_guarded(program, repo.lock));
  if (!finished.ok()) return failure_of(forge, name, finished);
  Json answer = Json::parse(finished.out, nullptr, false);
  if (answer.is_structured()) return answer;
  return failed("forge_unreachable", fmt::format("{} answered with no JSON", forge.address.host),
                "retry");
}

/// For what a token may not be allowed to read, and a card can do without.
Result<Json> call_if_allowed(const Forge& forge, const std::string& path) {
  Result<Json> answer = call(forge, path);
  return !answer && answer.error().code == "remote_refused" ? Json() : answer;
}

PullRequest from_github(const Json& json) {
  PullRequest request{.url = text_at(json, "/html_url"),
                      .number = number_at(json, "/number"),
                      .head = commit_at(json, "/head/sha")};
  if (text_at(json, "/state") == "closed") request.state = PullRequestState::closed;
  if (text_at(json, "/merged_at").empty()) return request;
  request.state = PullRequestState::merged;
  request.merged_by = text_at(json, "/merged_by/login");
  request.merge_commit = commit_at(json, "/merge_commit_sha");  // Until now that was a trial merge.
  return request;
}

PullRequest from_gitlab(const Json& json) {
  PullRequest request{.url = text_at(json, "/web_url"),
                      .number = number_at(json, "/iid"),
                      .head = commit_at(json, "/sha")};
  const std::string state = text_at(json, "/state");
  if (state == "closed") request.state = PullRequestState::closed;
  if (state != "merged") return request;
  request.state = PullRequestState::merged;
  request.merged_by = text_at(json, "/merge_user/username");
  // A fast-forward makes no merge commit.
  for (const char* field : {"/merge_commit_sha", "/squash_commit_sha", "/sha"}) {
    if (request.merge_commit.empty()) request.merge_commit = commit_at(json, field);
  }
  return request;
}

Result<PullRequest> request_in(const Forge& forge, const Json& json) {
  PullRequest request = forge.kind == Kind::github ? from_github(json) : from_gitlab(json);
  if (request.number != 0) return request;
  return failed("forge_unreachable",
                fmt::format("{} answered with no pull request", forge.address.host), "retry");
}

/// Takes either forge's word for how a check stands.
void count_check(PullRequest& request, const std::string& name, const std::string& state) {
  const bool has_passed = Names{"success", "neutral", "skipped"}.contains(state);
  const bool has_failed = Names{"failure",  "failed",    "error",           "cancelled",
                                "canceled", "timed_out", "action_required", "startup_failure"}
                              .contains(state);
  if (has_failed) {
    request.checks = ChecksState::failed;
    auto& names = request.failed_checks;
    names.insert(std::upper_bound(names.begin(), names.end(), name), name);
  } else if (request.checks == ChecksState::none || request.checks == ChecksState::passed) {
    request.checks = has_passed ? ChecksState::passed : ChecksState::pending;
  }
}

Result<PullRequest> look_at_github(const Forge& forge, std::uint64_t number) {
  const std::string path = fmt::format("pulls/{}", number);
  PullRequest request = GRID_TRY(request_in(forge, GRID_TRY(call(forge, path))));
  const std::string commit = "commits/" + request.head;
  const Json runs = GRID_TRY(call_if_allowed(forge, commit + "/check-runs?per_page=100"));
  for (const Json& run : at(runs, "/check_runs")) {
    count_check(request, text_at(run, "/name"), text_at(run, "/conclusion"));
  }
  const Json statuses = GRID_TRY(call_if_allowed(forge, commit + "/status?per_page=100"));
  for (const Json& status : at(statuses, "/statuses")) {
    count_check(request, text_at(status, "/context"), text_at(status, "/state"));
  }

  std::map<std::string, std::string> last_words;
  for (const Json& review : GRID_TRY(call_if_allowed(forge, path + "/reviews?per_page=100"))) {
    const std::string state = text_at(review, "/state");
    if (state != "COMMENTED" && state != "PENDING")
      last_words[text_at(review, "/user/login")] = state;
  }
  for (const auto& [person, state] : last_words) {
    if (state == "APPROVED") request.approved_by.push_back(person);
    if (state == "CHANGES_REQUESTED") request.changes_requested_by.push_back(person);
  }
  return request;
}

Result<PullRequest> look_at_gitlab(const Forge& forge, std::uint64_t number) {
  const std::string path = fmt::format("merge_requests/{}", number);
  const Json json = GRID_TRY(call(forge, path));
  PullRequest request = GRID_TRY(request_in(forge, json));
  if (const std::string state = text_at(json, "/head_pipeline/status"); !state.empty()) {
    count_check(request, "pipeline", state);
  }
  const Json approvals = GRID_TRY(call_if_allowed(forge, path + "/approvals"));
  for (const Json& approval : at(approvals, "/approved_by")) {
    request.approved_by.push_back(text_at(approval, "/user/username"));
  }
  for (const Json& reviewer : GRID_TRY(call_if_allowed(forge, path + "/reviewers"))) {
    if (text_at(reviewer, "/state") != "requested_changes") continue;
    request.changes_requested_by.push_back(text_at(reviewer, "/user/username"));
  }
  return request;
}

}  // namespace

Result<std::vector<PullRequest>> requests_of(const Forge& forge, const std::string& branch) {
  const std::string& project = forge.address.project;
  const std::string owner = project.substr(0, project.find('/'));
  const std::string path = forge.kind == Kind::github
                               ? "pulls?state=all&head=" + escaped(owner + ":" + branch)
                               : "merge_requests?state=all&source_branch=" + escaped(branch);
  std::vector<PullRequest> requests;
  for (const Json& json : GRID_TRY(call(forge, path))) {
    const bool is_of_a_fork = at(json, "/source_project_id") != at(json, "/target_project_id");
    if (!is_of_a_fork) requests.push_back(GRID_TRY(request_in(forge, json)));
  }
  return requests;
}

Result<PullRequest> open_request(const Forge& forge, const Offer& offer) {
  std::string body = shorten(offer.body, 60'000);
  if (forge.kind == Kind::github) {
    return request_in(forge, GRID_TRY(call(forge, "pulls",
                                           {{"head", offer.branch},
                                            {"base", offer.target},
                                            {"title", offer.title},
                                            {"body", body},
                                            {"draft", offer.is_draft}})));
  }
  // GitLab would carry out a line such as "/merge", and this text is an agent's.
  RE2::GlobalReplace(&body, "(?m)^/", " \\\\/");
  return request_in(forge,
                    GRID_TRY(call(forge, "merge_requests",
                                  {{"source_branch", offer.branch},
                                   {"target_branch", offer.target},
                                   {"title", (offer.is_draft ? "Draft: " : "") + offer.title},
                                   {"description", body}})));
}

Result<PullRequest> look_at(const Forge& forge, std::uint64_t number) {
  return forge.kind == Kind::github ? look_at_github(forge, number) : look_at_gitlab(forge, number);
}

}  // namespace grid::forge
