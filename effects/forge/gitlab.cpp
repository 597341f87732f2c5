#include <fmt/core.h>

#include "effects/forge/kinds.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

constexpr std::uint64_t developer_level = 30;

/// GitLab would carry out a line such as "/merge", and the text may be an agent's.
std::string without_quick_actions(std::string text) {
  RE2::GlobalReplace(&text, "(?m)^/", " \\\\/");
  return text;
}

Person member_at(const Json& json, const char* pointer) {
  return {text_at(at(json, pointer), "/username"), number_at(at(json, pointer), "/id")};
}

Result<PullRequest> merge_request_in(const Json& json) {
  PullRequest request{.url = text_at(json, "/web_url"),
                      .number = number_at(json, "/iid"),
                      .head = commit_at(json, "/sha"),
                      .branch = text_at(json, "/source_branch"),
                      .target = text_at(json, "/target_branch"),
                      .is_draft = at(json, "/draft") == true};
  const std::string state = text_at(json, "/state");
  if (state == "closed") request.state = PullRequestState::closed;
  if (state != "merged") return require_number(std::move(request));
  request.state = PullRequestState::merged;
  request.merged_by = text_at(json, "/merge_user/username");
  // A fast-forward makes no merge commit.
  for (const char* field : {"/merge_commit_sha", "/squash_commit_sha", "/sha"}) {
    if (request.merge_commit.empty()) request.merge_commit = commit_at(json, field);
  }
  return require_number(std::move(request));
}

/// GitLab's own notes, such as "added 1 commit", are left out.
void add_note(std::vector<Remark>& remarks, const Json& note, const std::string& thread) {
  if (at(note, "/system") == true) return;
  const std::uint64_t id = number_at(note, "/id");
  const std::uint64_t line = number_at(note, "/position/new_line");
  remarks.push_back(
      {.key = fmt::format("comment-{}", id),
       .id = id,
       .author = member_at(note, "/author"),
       .body = prose_at(note, "/body"),
       .file = text_at(note, "/position/new_path"),
       .line = static_cast<std::uint32_t>(line != 0 ? line : number_at(note, "/position/old_line")),
       .thread = thread,
       .is_settled = at(note, "/resolved") == true});
}

Ticket gitlab_ticket_in(const Json& json) {
  Ticket ticket{.url = text_at(json, "/web_url"),
                .number = number_at(json, "/iid"),
                .is_open = text_at(json, "/state") == "opened",
                .title = text_at(json, "/title"),
                .body = prose_at(json, "/description"),
                .author = member_at(json, "/author"),
                .stamp = fmt::format("{} {}", text_at(json, "/updated_at"),
                                     number_at(json, "/user_notes_count")),
                .changed_at = time_at(json, "/updated_at")};
  for (const Json& label : list_in(json, "labels")) ticket.labels.push_back(text_at(label, ""));
  return ticket;
}

class Gitlab final : public Forge {
 public:
  Gitlab(Server server, Projects projects)
      : client_(std::move(server)), projects_(std::move(projects)) {}

  ForgeKind kind() const override { return ForgeKind::gitlab; }

  Result<std::string> confirm_login() const override { return client_.confirm_login(path("")); }

  Result<std::string> viewer() const override {
    const auto user = GRID_TRY(if_allowed(client_.get_shared("user")));
    return text_at(at(user, ""), "/username");
  }

  Result<bool> may_write(const Person& person) const override {
    const std::string asked = path(fmt::format("/members/all/{}", person.id));
    const auto found = GRID_TRY(if_allowed(client_.get_shared(asked)));
    return number_at(at(found, ""), "/access_level") >= developer_level;
  }

  Result<std::string> tip_of(const std::string& branch) const override {
    const std::string asked = path("/repository/branches/" + escaped(branch));
    const auto found = GRID_TRY(if_allowed(client_.get_shared(asked)));
    return commit_at(at(found, ""), "/commit/id");
  }

  Result<std::string> stamp_of(std::uint64_t number) const override {
    const auto listed = GRID_TRY(client_.get_shared(
        path("/merge_requests?order_by=updated_at&sort=desc&per_page=30"), Refusals::asked_again));
    for (const Json& json : *listed) {
      if (number_at(json, "/iid") != number) continue;
      return text_at(json, "/updated_at") + text_at(json, "/state") + text_at(json, "/sha");
    }
    return "";
  }

  Result<std::vector<PullRequest>> requests_of(const std::string& branch,
                                               const std::string& /*target*/) const override {
    const std::uint64_t source = GRID_TRY(id_of(projects_.source));
    const std::string query = "/merge_requests?state=all&source_branch=" + escaped(branch);
    std::vector<PullRequest> requests;
    for (const Json& json : GRID_TRY(client_.list(path(query)))) {
      if (number_at(json, "/source_project_id") == source)
        requests.push_back(GRID_TRY(merge_request_in(json)));
    }
    return requests;
  }

  Result<PullRequest> open(const Offer& offer) const override {
    const Json fields{{"source_branch", offer.branch},
                      {"target_branch", offer.target},
                      {"target_project_id", GRID_TRY(id_of(projects_.target))},
                      {"title", (offer.is_draft ? "Draft: " : "") + offer.title},
                      {"description", without_quick_actions(offer.body)}};
    const std::string asked = "projects/" + escaped(projects_.source) + "/merge_requests";
    return merge_request_in(GRID_TRY(client_.send("POST", asked, fields)));
  }

  Result<PullRequest> request(std::uint64_t number) const override {
    return merge_request_in(GRID_TRY(client_.get(merge_request(number))));
  }

  Result<Sight> look_at(std::uint64_t number) const override {
    const Json json = GRID_TRY(client_.get(merge_request(number)));
    Sight sight{GRID_TRY(merge_request_in(json)), prose_at(json, "/description")};
    sight.checks = GRID_TRY(checks_of(at(json, "/head_pipeline")));
    const Json approvals = GRID_TRY(if_allowed(client_.get(merge_request(number, "/approvals"))));
    for (const Json& approval : list_in(approvals, "approved_by"))
      sight.request.approved_by.push_back(text_at(approval, "/user/username"));
    for (const Json& reviewer :
         GRID_TRY(if_allowed(client_.list(merge_request(number, "/reviewers"))))) {
      if (text_at(reviewer, "/state") == "requested_changes")
        sight.objectors.push_back(member_at(reviewer, "/user"));
    }
    for (const Json& thread :
         GRID_TRY(if_allowed(client_.list(merge_request(number, "/discussions"))))) {
      for (const Json& note : list_in(thread, "notes"))
        add_note(sight.remarks, note, text_at(thread, "/id"));
    }
    return summed_up(std::move(sight));
  }

  std::string head_ref(std::uint64_t number) const override {
    return fmt::format("refs/merge-requests/{}/head", number);
  }

  Result<std::vector<Check>> checks_on(const std::string& commit) const override {
    const Json latest =
        GRID_TRY(if_allowed(client_.get(path("/pipelines?per_page=1&sha=" + commit))));
    return checks_of(at(latest, "/0"));
  }

  Result<std::string> end_of_log(const Check& check) const override {
    return client_.tail(check.log);
  }

  Result<> describe(std::uint64_t number, const std::string& text) const override {
    return send("PUT", merge_request(number), {{"description", without_quick_actions(text)}});
  }

  Result<> retarget(std::uint64_t number, const std::string& target) const override {
    return send("PUT", merge_request(number), {{"target_branch", target}});
  }

  Result<> reply(std::uint64_t number, const Concern& to, const std::string& text) const override {
    const std::string thread = to.thread.empty() ? "" : "/discussions/" + escaped(to.thread);
    return send("POST", merge_request(number, thread + "/notes"),
                {{"body", without_quick_actions(text)}});
  }

  Result<> merge(const PullRequest& request) const override {
    const Json json = GRID_TRY(client_.get(merge_request(request.number)));
    const std::string status = text_at(json, "/detailed_merge_status");
    if (status != "mergeable") return not_to_be_merged("it is " + status);
    const Json fields{{"sha", request.head}};
    if (at(GRID_TRY(client_.get(path(""))), "/merge_trains_enabled") != true)
      return send("PUT", merge_request(request.number, "/merge"), fields);
    return send("POST", path(fmt::format("/merge_trains/merge_requests/{}", request.number)),
                fields);
  }

  Result<std::vector<Ticket>> tickets(const std::string& label) const override {
    std::vector<Ticket> found;
    for (const Json& json :
         GRID_TRY(client_.list(path("/issues?state=opened&labels=" + escaped(label)))))
      found.push_back(gitlab_ticket_in(json));
    return found;
  }

  Result<Ticket> ticket(std::uint64_t number) const override {
    return gitlab_ticket_in(GRID_TRY(client_.get(issue(number))));
  }

  Result<TicketHistory> history_of(std::uint64_t number, const std::string& label) const override {
    TicketHistory history{.closer = member_at(GRID_TRY(client_.get(issue(number))), "/closed_by")};
    for (const Json& event : GRID_TRY(client_.list(issue(number, "/resource_label_events")))) {
      const bool adds_it = text_at(event, "/action") == "add" &&
                           fold_case(text_at(event, "/label/name")) == fold_case(label);
      if (!adds_it || number_at(event, "/id") < history.labelling) continue;
      history.labeller = member_at(event, "/user");
      history.labelling = number_at(event, "/id");
      history.labelled_at = time_at(event, "/created_at");
    }
    return history;
  }

  Result<std::vector<Remark>> comments_on(std::uint64_t ticket) const override {
    std::vector<Remark> remarks;
    for (const Json& note : GRID_TRY(client_.list(issue(ticket, "/notes?sort=asc"))))
      add_note(remarks, note, "");
    return remarks;
  }

  Result<> comment(std::uint64_t ticket, std::uint64_t id, const std::string& text) const override {
    const Json fields{{"body", without_quick_actions(text)}};
    return id == 0 ? send("POST", issue(ticket, "/notes"), fields)
                   : send("PUT", issue(ticket, fmt::format("/notes/{}", id)), fields);
  }

 private:
  std::string path(std::string_view rest) const {
    return fmt::format("projects/{}{}", escaped(projects_.target), rest);
  }

  std::string merge_request(std::uint64_t number, std::string_view rest = {}) const {
    return path(fmt::format("/merge_requests/{}{}", number, rest));
  }

  std::string issue(std::uint64_t number, std::string_view rest = {}) const {
    return path(fmt::format("/issues/{}{}", number, rest));
  }

  Result<> send(const std::string& method, const std::string& to, const Json& fields) const {
    GRID_TRY(client_.send(method, to, fields));
    return {};
  }

  Result<std::uint64_t> id_of(const std::string& project) const {
    return number_at(GRID_TRY(client_.get("projects/" + escaped(project))), "/id");
  }

  /// Its jobs that have failed, or else the pipeline as a whole. It may have run in a fork.
  Result<std::vector<Check>> checks_of(const Json& pipeline) const {
    std::vector<Check> checks;
    if (pipeline.is_null()) return checks;
    const CheckState state = check_state(text_at(pipeline, "/status"));
    const std::string project = fmt::format("projects/{}", number_at(pipeline, "/project_id"));
    const std::string listing =
        fmt::format("{}/pipelines/{}/jobs?scope=failed", project, number_at(pipeline, "/id"));
    const Json jobs =
        state == CheckState::failed ? GRID_TRY(if_allowed(client_.list(listing))) : Json();
    for (const Json& job : jobs) {
      if (at(job, "/allow_failure") == true) continue;
      checks.push_back({text_at(job, "/name"), CheckState::failed, text_at(job, "/failure_reason"),
                        fmt::format("{}/jobs/{}/trace", project, number_at(job, "/id"))});
    }
    if (checks.empty()) checks.push_back({"pipeline", state, text_at(pipeline, "/web_url")});
    return checks;
  }

  Client client_;
  Projects projects_;
};

}  // namespace

SharedForge make_gitlab(Server server, Projects projects) {
  return std::make_shared<Gitlab>(std::move(server), std::move(projects));
}

}  // namespace grid::forge
