#include "effects/forge/offers.hpp"

#include <fmt/core.h>

#include "effects/forge/voices.hpp"
#include "effects/git/inspect.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

constexpr int most_names = 20;
constexpr std::size_t longest_text = 60'000;
constexpr std::string_view part_begins = "<!-- Grid keeps this part current -->\n";
constexpr std::string_view part_ends = "<!-- End of Grid's part -->";

std::string as_grids_part(const std::string& body) {
  return fmt::format("{}{}\n{}", part_begins, shorten(body, longest_text), part_ends);
}

bool has_ended_with(const Forge& forge, const git::Remote& remote, const PullRequest& request,
                    const std::string& commit) {
  return git::fetch_commit(remote, request.head, forge.head_ref(request.number)) &&
         git::holds(remote.repo, request.head, commit).value_or(false);
}

std::string reply_text(const std::vector<const Concern*>& thread, const Answers& answers) {
  std::string text;
  for (const Concern* concern : thread) {
    const auto answer = answers.by_key.find(concern->key);
    if (answer != answers.by_key.end())
      text += fmt::format("To {}: {}\n\n", concern->name, answer->second);
  }
  return shorten(text, longest_text) +
         (answers.has_changed ? fmt::format("Grid has pushed {} for this review.", answers.commit)
                              : "Grid's agent has read this, and has changed nothing.");
}

}  // namespace

Result<git::Pushed> try_push(const git::Remote& remote, const std::string& branch,
                             const std::string& commit) {
  const std::string tip = GRID_TRY(git::fetch(remote, branch));
  if (!tip.empty() && GRID_TRY(git::holds(remote.repo, tip, commit))) return git::Pushed::done;
  return git::push(remote, commit, branch);
}

Result<> push_branch(const git::Remote& remote, const std::string& branch,
                     const std::string& commit) {
  if (GRID_TRY(try_push(remote, branch, commit)) == git::Pushed::done) return {};
  return failed(
      "remote_refused",
      fmt::format("{}/{} has commits that the card's branch lacks, and Grid never forces a push",
                  remote.name, branch),
      fmt::format("run `git merge {}/{}` in the card's worktree, then retry", remote.name, branch));
}

Result<PullRequest> publish(const Forge& forge, const Remotes& remotes, Offer offer) {
  await_guarded(remotes.source.repo.lock);
  offer.body = as_grids_part(offer.body);
  const std::string usual = offer.branch;
  for (int suffix = 2; suffix <= most_names; ++suffix) {
    const std::vector<PullRequest> requests =
        GRID_TRY(forge.requests_of(offer.branch, offer.target));
    for (const PullRequest& request : requests) {
      if (request.state != PullRequestState::open) continue;
      GRID_TRY(push_branch(remotes.source, offer.branch, offer.commit));
      return GRID_TRY(forge.look_at(request.number)).request;
    }
    for (const PullRequest& request : requests) {
      if (has_ended_with(forge, remotes.target, request, offer.commit))
        return GRID_TRY(forge.look_at(request.number)).request;
    }
    if (requests.empty()) {
      GRID_TRY(push_branch(remotes.source, offer.branch, offer.commit));
      return forge.open(offer);
    }
    offer.branch = fmt::format("{}-{}", usual, suffix);
  }
  return failed("remote_refused", fmt::format("{} has had too many pull requests", usual),
                "go on in a new card");
}

Result<> keep_described(const Forge& forge, const Sight& sight, const std::string& body) {
  std::string text = sight.description;
  const std::size_t begin = text.find(trim(part_begins));
  const std::size_t end = text.rfind(part_ends);
  if (end == std::string::npos || begin > end) return {};
  text.replace(begin, end + part_ends.size() - begin, as_grids_part(body));
  return text == sight.description ? Result<>{} : forge.describe(sight.request.number, text);
}

Result<std::uint32_t> reply_to(const Forge& forge, const Sight& sight,
                               const std::vector<Concern>& concerns, const Answers& answers) {
  std::map<std::string, std::vector<const Concern*>> threads;
  for (const Concern& concern : concerns) {
    if (concern.kind == ConcernKind::remark) threads[concern.thread].push_back(&concern);
  }
  for (const auto& [place, thread] : threads) {
    const Concern& last = *thread.back();
    const std::string name = "reply " + last.key;
    if (GRID_TRY(find_marked(forge, sight.remarks, name)) != nullptr) continue;
    const std::string text = marked(name, reply_text(thread, answers));
    Result<> sent = forge.reply(sight.request.number, last, text);
    const bool may_be_gone = !sent && sent.error().code == "remote_refused" && !place.empty();
    if (may_be_gone) sent = forge.reply(sight.request.number, {}, text);
    GRID_TRY(sent);
  }
  return static_cast<std::uint32_t>(threads.size());
}

}  // namespace grid::forge
