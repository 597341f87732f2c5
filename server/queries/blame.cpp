// Which card, run and approval stand behind a commit.

#include <fmt/core.h>

#include <set>

#include "events/support/text.hpp"
#include "replay/explain.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

constexpr int most_commits = 50;

/// The commit that `what` names, or else the latest commits of that file.
Result<std::vector<Attribution>> commits_of(const git::Repo& repo, const fs::path& folder,
                                            const std::string& what) {
  const auto log = [&](const fs::path& where, git::Arguments rest) {
    rest.insert(rest.begin(),
                {"--literal-pathspecs", "log", "--no-show-signature", "--format=%H %s"});
    return git::read(repo, where, rest).value_or("");
  };
  const fs::path file = (folder / what).lexically_normal();
  std::string lines =
      is_there(file) ? "" : log(repo.root, {"-1", "--end-of-options", what + "^{commit}", "--"});
  if (lines.empty()) {
    fs::path top = folder;
    while (top != top.root_path() && !is_there(top / ".git")) top = top.parent_path();
    const bool is_inside = git::find_root(folder) == repo.root;
    lines = log(is_inside ? top : repo.root,
                {fmt::format("-{}", most_commits), "--", is_inside ? file.string() : what});
  }
  std::vector<Attribution> commits;
  for (const std::string_view line : lines_of(lines)) {
    const auto space = std::min(line.find(' '), line.size());
    commits.push_back({std::string(line.substr(0, space)), std::string(trim(line.substr(space)))});
  }
  if (!commits.empty()) return commits;
  return bad_input(
      "unknown_commit",
      fmt::format("\"{}\" is neither a commit nor a committed file", shorten(what, 60)),
      "give a commit from `git log`, or a path");
}

bool is_within(const git::Repo& repo, const std::string& tip, const std::string& commit) {
  return git::holds(repo, tip, commit).value_or(false);
}

/// For a card whose refs hold the commit: whether it is its own, and not from its base.
Result<bool> is_work_of(const RequestContext& context, const git::Repo& repo, CardId card,
                        const std::string& commit) {
  bool is_own = false;
  bool is_settled = false;
  GRID_TRY(context.log.scan_card(card, 0, [&](const Record& record) {
    if (const auto* ready = record.event.as<WorktreeReady>()) {
      is_settled = is_within(repo, ready->base, commit);
      is_own = !is_settled;
    }
    const auto* checked = record.event.as<WorkChecked>();
    if (checked != nullptr && is_within(repo, checked->verification.commit, commit)) {
      is_settled = true;
      is_own = !is_within(repo, checked->verification.base, commit);
    }
    // Squashing and replaying make other commits than those that were checked.
    const auto* delivered = record.event.as<WorkDelivered>();
    if (delivered != nullptr && is_within(repo, delivered->landed, commit)) {
      is_settled = true;
      is_own = !is_within(repo, delivered->base, commit);
    }
    return !is_settled;
  }));
  return is_own;
}

/// A subcard's commit is made again when its masterplan lands. A trailer alone could be anyone's,
/// so the masterplan must have delivered that commit.
CardId card_in_trailers(const RequestContext& context, const git::Repo& repo,
                        const std::string& commit) {
  const std::string named =
      git::read(repo, repo.root,
                {"log", "-1", "--no-show-signature", "--format=%(trailers:key=Grid-Card,valueonly)",
                 commit, "--"})
          .value_or("");
  const rules::Card* card = context.world.card(parse_count(trim(named)).value_or(0));
  if (card == nullptr || card->delivers_itself()) return 0;
  const auto& whole = rules::carrier_of(context.world, *card).progress.delivered;
  const bool is_a_part =
      whole && is_within(repo, whole->landed, commit) && !is_within(repo, whole->base, commit);
  return is_a_part ? card->id : 0;
}

/// The card whose own work the commit is. Trailers would miss what an agent committed itself.
Result<CardId> maker_of(const RequestContext& context, const git::Repo& repo,
                        const std::string& commit) {
  if (const CardId named = card_in_trailers(context, repo, commit); named != 0) return named;
  const std::string prefix = fmt::format("refs/grid/{}/", context.workspace.workspace_id);
  const std::string refs = GRID_TRY(
      git::read(repo, repo.root,
                {"for-each-ref", "--format=%(refname:lstrip=3)", "--contains", commit, prefix}));
  std::set<CardId> cards;
  for (const std::string_view ref : lines_of(refs))
    cards.insert(parse_count(split(ref, '/').front()).value_or(0));
  for (const CardId card : cards) {
    if (GRID_TRY(is_work_of(context, repo, card, commit))) return card;
  }
  return 0;
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const BlameRequest& ask) {
  const git::Repo repo = context.place_of(GRID_TRY(context.project())).repo;
  Blame blame{GRID_TRY(commits_of(repo, context.request.folder, ask.what))};
  for (Attribution& found : blame.commits) {
    const CardId card = GRID_TRY(maker_of(context, repo, found.commit));
    if (card == 0) continue;
    const replay::Holds is_in = [&repo, commit = found.commit](const std::string& tip) {
      return is_within(repo, tip, commit);
    };
    found = GRID_TRY(replay::attribute(context.log, card, found, is_in, context.read));
  }
  return blame;
}

}  // namespace grid::server
