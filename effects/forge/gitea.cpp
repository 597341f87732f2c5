// Gitea, and Forgejo, which has its API.

#include <fmt/core.h>

#include <algorithm>

#include "effects/forge/github_like.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

class Gitea final : public GithubLike {
 public:
  using GithubLike::GithubLike;

  ForgeKind kind() const override { return ForgeKind::gitea; }

  /// Only an administrator can ask about others. Where a person owns the repository, its assignees
  /// are those who may write; an organisation's include readers.
  Result<bool> may_write(const Person& person) const override {
    if (const auto answer = GRID_TRY(has_write_permission(person))) return *answer;
    const auto teams = client().get_shared(path("teams"));
    GRID_TRY(if_allowed(teams));
    if (teams || !partial_match(teams.error().message, "not owned by an organization"))
      return false;
    const auto assignees = GRID_TRY(if_allowed(client().get_shared(path("assignees"))));
    const Json& writers = at(assignees, "");
    return std::any_of(writers.begin(), writers.end(),
                       [&](const Json& user) { return text_at(user, "/login") == person.name; });
  }

  Result<std::string> tip_of(const std::string& branch) const override {
    const auto found =
        GRID_TRY(if_allowed(client().get_shared(path("branches/" + escaped(branch)))));
    return commit_at(at(found, ""), "/commit/id");
  }

  /// It finds only one, and Grid opens no second one for a branch.
  Result<std::vector<PullRequest>> requests_of(const std::string& branch,
                                               const std::string& target) const override {
    const std::string head = projects().is_a_fork() ? projects().source + ":" + branch : branch;
    const std::string asked = path(fmt::format("pulls/{}/{}", escaped(target), escaped(head)));
    const Json found = GRID_TRY(if_allowed(client().get(asked)));
    if (found.is_null()) return std::vector<PullRequest>{};
    return std::vector{GRID_TRY(request_in(found))};
  }

  Result<PullRequest> open(const Offer& offer) const override {
    return open_with(offer, {{"title", (offer.is_draft ? "WIP: " : "") + offer.title}});
  }

  Result<std::vector<Check>> checks_on(const std::string& commit) const override {
    const std::string listing = path("commits/" + commit + "/status");
    std::vector<Check> checks;
    for (const Json& status : GRID_TRY(if_allowed(client().list(listing, "statuses")))) {
      const std::string url = text_at(status, "/target_url");
      const bool is_a_job = url.find("/actions/runs/") != std::string::npos;
      checks.push_back({text_at(status, "/context"), check_state(text_at(status, "/status")),
                        prose_at(status, "/description") + "\n" + url, is_a_job ? url : ""});
    }
    return checks;
  }

  /// A status has only the address of its job's page.
  Result<std::string> end_of_log(const Check& check) const override {
    for (const Json& job : GRID_TRY(client().list(path("actions/jobs?status=failure"), "jobs"))) {
      if (!text_at(job, "/html_url").ends_with(check.log)) continue;
      return client().tail(path(fmt::format("actions/jobs/{}/logs", number_at(job, "/id"))));
    }
    return "";
  }

  /// There is no call for a reply, but comments on one line make a thread.
  Result<> reply(std::uint64_t number, const Concern& to, const std::string& text) const override {
    if (to.thread.empty() || GRID_TRY(has_pending_review(number))) return comment(number, 0, text);
    const char* side = to.thread.starts_with("old") ? "old_position" : "new_position";
    const Json remark{{"path", to.file}, {side, to.line}, {"body", text}};
    GRID_TRY(client().send("POST", pull(number, "/reviews"),
                           {{"event", "COMMENT"}, {"comments", Json::array({remark})}}));
    return {};
  }

  Result<> merge(const PullRequest& request) const override {
    const std::string style = text_at(GRID_TRY(client().get(path(""))), "/default_merge_style");
    GRID_TRY(
        client().send("POST", pull(request.number, "/merge"),
                      {{"Do", style.empty() ? "merge" : style}, {"head_commit_id", request.head}}));
    return {};
  }

  Result<TicketHistory> history_of(std::uint64_t number, const std::string& label) const override {
    TicketHistory history;
    for (const Json& event : GRID_TRY(client().list(issue(number, "/timeline")))) {
      const std::string what = text_at(event, "/type");
      if (what == "close") history.closer = person_at(event, "/user");
      const bool adds_a_label = what == "label" && text_at(event, "/body") == "1";
      if (!adds_a_label || fold_case(text_at(event, "/label/name")) != fold_case(label)) continue;
      history.labeller = person_at(event, "/user");
      history.labelling = number_at(event, "/id");
      history.labelled_at = time_at(event, "/created_at");
    }
    return history;
  }

 private:
  /// A new review would submit the one that the login's owner is still writing.
  Result<bool> has_pending_review(std::uint64_t number) const {
    const Json reviews = GRID_TRY(client().list(pull(number, "/reviews")));
    return std::any_of(reviews.begin(), reviews.end(),
                       [](const Json& review) { return text_at(review, "/state") == "PENDING"; });
  }

  static Remark line_comment_in(const Json& json) {
    Remark remark = remark_in(json, "line");
    const std::uint64_t line = number_at(json, "/position");
    remark.line =
        static_cast<std::uint32_t>(line != 0 ? line : number_at(json, "/original_position"));
    remark.thread = fmt::format("{} {} {}", line != 0 ? "new" : "old", remark.line, remark.file);
    remark.is_settled = !at(json, "/resolver").is_null();
    return remark;
  }

  Result<std::vector<Remark>> line_comments(std::uint64_t number,
                                            const Json& reviews) const override {
    std::vector<Remark> remarks;
    for (const Json& review : reviews) {
      if (number_at(review, "/comments_count") == 0) continue;
      const std::string listing = fmt::format("/reviews/{}/comments", number_at(review, "/id"));
      for (const Json& json : GRID_TRY(if_allowed(client().get(pull(number, listing)))))
        remarks.push_back(line_comment_in(json));
    }
    std::sort(remarks.begin(), remarks.end(),
              [](const Remark& a, const Remark& b) { return a.id < b.id; });
    return remarks;
  }
};

}  // namespace

SharedForge make_gitea(Server server, Projects projects) {
  return std::make_shared<Gitea>(std::move(server), std::move(projects));
}

}  // namespace grid::forge
