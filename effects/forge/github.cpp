#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "effects/forge/github_like.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

constexpr const char* queue_query =
    "query($id: ID!) { node(id: $id) { ... on PullRequest { isMergeQueueEnabled isInMergeQueue } } "
    "}";
constexpr const char* enqueue_mutation =
    "mutation($id: ID!, $head: GitObjectID!) { enqueuePullRequest(input: {pullRequestId: $id, "
    "expectedHeadOid: $head}) { mergeQueueEntry { id } } }";

class Github final : public GithubLike {
 public:
  using GithubLike::GithubLike;

  ForgeKind kind() const override { return ForgeKind::github; }

  /// Only one who may push can ask about others.
  Result<bool> may_write(const Person& person) const override {
    if (const auto answer = GRID_TRY(has_write_permission(person))) return *answer;
    return lower_ascii(projects().target).starts_with(lower_ascii(person.name) + "/");
  }

  Result<std::string> tip_of(const std::string& branch) const override {
    const auto found =
        GRID_TRY(if_allowed(client().get_shared(path("branches/" + escaped(branch)))));
    return commit_at(at(found, ""), "/commit/sha");
  }

  Result<std::vector<PullRequest>> requests_of(const std::string& branch,
                                               const std::string& /*target*/) const override {
    const std::string owner = projects().source.substr(0, projects().source.find('/'));
    const std::string query = "pulls?state=all&head=" + escaped(owner + ":" + branch);
    std::vector<PullRequest> requests;
    for (const Json& json : GRID_TRY(client().list(path(query))))
      requests.push_back(GRID_TRY(request_in(json)));
    return requests;
  }

  Result<PullRequest> open(const Offer& offer) const override {
    return open_with(offer, {{"title", offer.title}, {"draft", offer.is_draft}});
  }

  Result<std::vector<Check>> checks_on(const std::string& commit) const override {
    const std::string under = path("commits/" + commit);
    std::vector<Check> checks;
    for (const Json& run :
         GRID_TRY(if_allowed(client().list(under + "/check-runs", "check_runs")))) {
      const bool is_a_job = text_at(run, "/app/slug") == "github-actions";
      checks.push_back(
          {text_at(run, "/name"), check_state(text_at(run, "/conclusion")),
           fmt::format("{}\n{}\n{}", prose_at(run, "/output/title"),
                       prose_at(run, "/output/summary"), prose_at(run, "/output/text")),
           is_a_job ? path(fmt::format("actions/jobs/{}/logs", number_at(run, "/id"))) : ""});
    }
    for (const Json& status : GRID_TRY(if_allowed(client().list(under + "/status", "statuses")))) {
      checks.push_back({text_at(status, "/context"), check_state(text_at(status, "/state")),
                        prose_at(status, "/description") + "\n" + text_at(status, "/target_url")});
    }
    return checks;
  }

  Result<std::string> end_of_log(const Check& check) const override {
    return client().tail(check.log);
  }

  Result<> reply(std::uint64_t number, const Concern& to, const std::string& text) const override {
    if (to.thread.empty()) return comment(number, 0, text);
    GRID_TRY(client().send("POST", pull(number, "/comments/" + to.thread + "/replies"),
                           {{"body", text}}));
    return {};
  }

  Result<> merge(const PullRequest& request) const override {
    const Json json = GRID_TRY(client().get(pull(request.number)));
    const Json variables{{"id", text_at(json, "/node_id")}, {"head", request.head}};
    const Json queue = GRID_TRY(graphql(queue_query, {{"id", variables["id"]}}));
    if (at(queue, "/data/node/isInMergeQueue") == true) return {};
    if (at(queue, "/data/node/isMergeQueueEnabled") == true) {
      const Json entered = GRID_TRY(graphql(enqueue_mutation, variables));
      if (!at(entered, "/data/enqueuePullRequest/mergeQueueEntry").is_null()) return {};
      return not_to_be_merged(text_at(entered, "/errors/0/message"));
    }
    // An administrator's request would get past the rules.
    const std::string state = text_at(json, "/mergeable_state");
    if (state != "clean" && state != "has_hooks") return not_to_be_merged("it is " + state);
    return merge_in_any_way(request);
  }

  Result<TicketHistory> history_of(std::uint64_t number, const std::string& label) const override {
    TicketHistory history;
    for (const Json& event : GRID_TRY(client().list(issue(number, "/events")))) {
      const std::string what = text_at(event, "/event");
      if (what == "closed") history.closer = person_at(event, "/actor");
      if (what != "labeled" || fold_case(text_at(event, "/label/name")) != fold_case(label))
        continue;
      history.labeller = person_at(event, "/actor");
      history.labelling = number_at(event, "/id");
      history.labelled_at = time_at(event, "/created_at");
    }
    return history;
  }

 private:
  Result<Json> graphql(const char* query, const Json& variables) const {
    return client().send("POST", "graphql", {{"query", query}, {"variables", variables}});
  }

  /// A branch's rules may forbid a way that the repository allows.
  Result<> merge_in_any_way(const PullRequest& request) const {
    const Json repository = GRID_TRY(client().get(path("")));
    Result<Json> merged = not_to_be_merged("the repository allows no way of merging");
    for (const auto& [method, setting] :
         {std::pair{"merge", "/allow_merge_commit"}, std::pair{"squash", "/allow_squash_merge"},
          std::pair{"rebase", "/allow_rebase_merge"}}) {
      if (at(repository, setting) == false) continue;
      merged = client().send("PUT", pull(request.number, "/merge"),
                             {{"sha", request.head}, {"merge_method", method}});
      if (merged || merged.error().code != "remote_refused") break;
    }
    GRID_TRY(merged);
    return {};
  }

  Result<std::vector<Remark>> line_comments(std::uint64_t number,
                                            const Json& reviews) const override {
    std::vector<Remark> remarks;
    if (reviews.empty()) return remarks;
    std::map<std::uint64_t, std::string> states;
    for (const Json& review : reviews) states[number_at(review, "/id")] = text_at(review, "/state");
    for (const Json& json : GRID_TRY(if_allowed(client().list(pull(number, "/comments"))))) {
      const auto review = states.find(number_at(json, "/pull_request_review_id"));
      if (review == states.end()) continue;
      Remark remark = remark_in(json, "line");
      const std::uint64_t line = number_at(json, "/line");
      remark.line =
          static_cast<std::uint32_t>(line != 0 ? line : number_at(json, "/original_line"));
      const std::uint64_t first = number_at(json, "/in_reply_to_id");
      remark.thread = std::to_string(first != 0 ? first : remark.id);
      remark.is_settled = review->second == "DISMISSED";
      remarks.push_back(std::move(remark));
    }
    return remarks;
  }
};

}  // namespace

SharedForge make_github(Server server, Projects projects) {
  return std::make_shared<Github>(std::move(server), std::move(projects));
}

}  // namespace grid::forge
