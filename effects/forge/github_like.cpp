#include "effects/forge/github_like.hpp"

#include <fmt/core.h>

#include <map>

#include "events/support/text.hpp"

namespace grid::forge {
namespace {

bool asks_for_changes(const std::string& state) {
  return state == "CHANGES_REQUESTED" || state == "REQUEST_CHANGES";
}

/// GitHub gives it a state of its own, and Gitea a flag.
std::string state_of_review(const Json& review) {
  return at(review, "/dismissed") == true ? "DISMISSED" : text_at(review, "/state");
}

void add_verdicts(Sight& sight, const Json& reviews) {
  std::map<std::string, std::string> last_words;
  for (const Json& review : reviews) {
    const std::string state = state_of_review(review);
    if (state == "APPROVED" || state == "DISMISSED" || asks_for_changes(state))
      last_words[text_at(review, "/user/login")] = state;
  }
  for (const auto& [person, state] : last_words) {
    if (state == "APPROVED") sight.request.approved_by.push_back(person);
    if (asks_for_changes(state)) sight.objectors.push_back({person});
  }
}

Ticket ticket_in(const Json& json) {
  Ticket ticket{.url = text_at(json, "/html_url"),
                .number = number_at(json, "/number"),
                .is_open = text_at(json, "/state") == "open",
                .title = text_at(json, "/title"),
                .body = prose_at(json, "/body"),
                .author = {text_at(json, "/user/login")}};
  for (const Json& label : list_in(json, "labels"))
    ticket.labels.push_back(text_at(label, "/name"));
  ticket.changed_at = time_at(json, "/updated_at");
  ticket.stamp = fmt::format("{} {}", text_at(json, "/updated_at"), number_at(json, "/comments"));
  return ticket;
}

}  // namespace

std::string GithubLike::path(std::string_view rest) const {
  return fmt::format("repos/{}{}{}", projects_.target, rest.empty() ? "" : "/", rest);
}

std::string GithubLike::pull(std::uint64_t number, std::string_view rest) const {
  return path(fmt::format("pulls/{}{}", number, rest));
}

std::string GithubLike::issue(std::uint64_t number, std::string_view rest) const {
  return path(fmt::format("issues/{}{}", number, rest));
}

Person GithubLike::person_at(const Json& json, const char* pointer) {
  return {text_at(at(json, pointer), "/login")};
}

Remark GithubLike::remark_in(const Json& json, std::string_view sort) {
  const std::uint64_t id = number_at(json, "/id");
  return {.key = fmt::format("{}-{}", sort, id),
          .id = id,
          .author = person_at(json, "/user"),
          .body = prose_at(json, "/body"),
          .file = text_at(json, "/path")};
}

Result<PullRequest> GithubLike::request_in(const Json& json) const {
  // Once the branch is gone, Gitea has its name only as the label.
  PullRequest request{.url = text_at(json, "/html_url"),
                      .number = number_at(json, "/number"),
                      .head = commit_at(json, "/head/sha"),
                      .branch = text_at(json, is_gitea() ? "/head/label" : "/head/ref"),
                      .target = text_at(json, "/base/ref"),
                      .is_draft = at(json, "/draft") == true};
  if (text_at(json, "/state") == "closed") request.state = PullRequestState::closed;
  if (!text_at(json, "/merged_at").empty()) {
    request.state = PullRequestState::merged;
    request.merged_by = text_at(json, "/merged_by/login");
    request.merge_commit = commit_at(json, "/merge_commit_sha");  // Until now, a trial merge.
  }
  return require_number(std::move(request));
}

Result<PullRequest> GithubLike::open_with(const Offer& offer, Json fields) const {
  const std::string owner = projects_.source.substr(0, projects_.source.find('/'));
  fields["head"] = projects_.is_a_fork() ? owner + ":" + offer.branch : offer.branch;
  fields["base"] = offer.target;
  fields["body"] = offer.body;
  return request_in(GRID_TRY(client_.send("POST", path("pulls"), fields)));
}

Result<std::optional<bool>> GithubLike::has_write_permission(const Person& person) const {
  const std::string asked = path("collaborators/" + escaped(person.name) + "/permission");
  const auto answer = GRID_TRY(if_allowed(client_.get_shared(asked)));
  if (!answer) return std::nullopt;
  const std::string level = text_at(*answer, "/permission");
  return level == "write" || level == "admin" || level == "owner";
}

Result<std::string> GithubLike::viewer() const {
  const auto user = GRID_TRY(if_allowed(client_.get_shared("user")));
  return text_at(at(user, ""), "/login");
}

Result<std::string> GithubLike::stamp_of(std::uint64_t number) const {
  const char* latest = is_gitea() ? "pulls?state=all&sort=recentupdate&limit=20"
                                  : "pulls?state=all&sort=updated&direction=desc&per_page=30";
  const auto listed = GRID_TRY(client_.get_shared(path(latest), Refusals::asked_again));
  for (const Json& json : *listed) {
    if (number_at(json, "/number") != number) continue;
    return text_at(json, "/updated_at") + text_at(json, "/state") + text_at(json, "/head/sha");
  }
  return "";
}

Result<PullRequest> GithubLike::request(std::uint64_t number) const {
  return request_in(GRID_TRY(client_.get(pull(number))));
}

Result<Sight> GithubLike::look_at(std::uint64_t number) const {
  const Json json = GRID_TRY(client_.get(pull(number)));
  Sight sight{GRID_TRY(request_in(json)), prose_at(json, "/body")};
  sight.checks = GRID_TRY(checks_on(sight.request.head));

  Json reviews = Json::array();
  for (const Json& review : GRID_TRY(if_allowed(client_.list(pull(number, "/reviews"))))) {
    const std::string state = state_of_review(review);
    if (state == "PENDING") continue;
    reviews.push_back(review);
    sight.remarks.push_back(remark_in(review, "review"));
    sight.remarks.back().is_settled = state == "APPROVED" || state == "DISMISSED";
  }
  add_verdicts(sight, reviews);
  for (Remark& remark : GRID_TRY(line_comments(number, reviews)))
    sight.remarks.push_back(std::move(remark));
  for (Remark& remark : GRID_TRY(if_allowed(comments_on(number))))
    sight.remarks.push_back(std::move(remark));
  return summed_up(std::move(sight));
}

std::string GithubLike::head_ref(std::uint64_t number) const {
  return fmt::format("refs/pull/{}/head", number);
}

Result<> GithubLike::describe(std::uint64_t number, const std::string& text) const {
  GRID_TRY(client_.send("PATCH", pull(number), {{"body", text}}));
  return {};
}

Result<> GithubLike::retarget(std::uint64_t number, const std::string& target) const {
  GRID_TRY(client_.send("PATCH", pull(number), {{"base", target}}));
  return {};
}

Result<std::vector<Ticket>> GithubLike::tickets(const std::string& label) const {
  const std::string query = fmt::format("issues?state=open&labels={}{}", escaped(label),
                                        is_gitea() ? "&type=issues" : "");
  std::vector<Ticket> found;
  for (const Json& json : GRID_TRY(client_.list(path(query)))) {
    if (at(json, "/pull_request").is_null()) found.push_back(ticket_in(json));
  }
  return found;
}

Result<Ticket> GithubLike::ticket(std::uint64_t number) const {
  return ticket_in(GRID_TRY(client_.get(issue(number))));
}

Result<std::vector<Remark>> GithubLike::comments_on(std::uint64_t ticket) const {
  const std::string listing = issue(ticket, "/comments");  // Gitea gives all of them at once.
  std::vector<Remark> remarks;
  for (const Json& json : GRID_TRY(is_gitea() ? client_.get(listing) : client_.list(listing)))
    remarks.push_back(remark_in(json, "comment"));
  return remarks;
}

Result<> GithubLike::comment(std::uint64_t ticket, std::uint64_t id,
                             const std::string& text) const {
  const Json fields{{"body", text}};
  GRID_TRY(id == 0 ? client_.send("POST", issue(ticket, "/comments"), fields)
                   : client_.send("PATCH", path(fmt::format("issues/comments/{}", id)), fields));
  return {};
}

}  // namespace grid::forge
