// The branches that cards have, or have left behind.

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "effects/context/effect_context.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/steps/publishing.hpp"
#include "events/support/text.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// In whatever way, so also by a squash merge. The answers are kept, since `status` asks again and
/// again about the same commits.
bool is_merged(const git::Repo& repo, const git::Bases& bases, const std::string& tip) {
  constexpr std::size_t most_known = 10'000;
  static std::mutex mutex;
  static std::map<std::string, bool> known;
  const std::string key = join({bases.local, bases.remote, tip}, " ");
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const Result<bool> answer = git::either_has_changes_of(repo, bases, tip);
  if (known.size() == most_known) known.clear();
  return answer && (known[key] = *answer);
}

/// What git cannot say, as of a branch that someone has deleted, is left at its default.
BranchView view_of(const RequestContext& context, const rules::Card& card) {
  BranchView view{.card = card.id,
                  .title = card.title,
                  .stage = card.stage,
                  .branch = card.branch(),
                  .base = target_of(card),
                  .worktree = card.tree ? card.tree->place.path : "",
                  .pull_request = card.pull_request ? card.pull_request->url : ""};
  const git::Repo repo = context.repo_of(card);
  if (card.tree) {
    view.dirty = git::has_changes(repo, worktree_of(context.workspace, card)).value_or(false);
  }
  const Result<std::string> tip = git::branch_tip(repo, view.branch);
  if (!tip) return view;
  const git::Bases bases = known_bases(context.workspace, repo, card);
  const std::string base = git::newest_base(repo, bases, "").value_or(bases.local);
  view.ahead = git::count_beyond(repo, *tip, base).value_or(0);
  view.behind = git::count_beyond(repo, base, *tip).value_or(0);
  const bool has_work = !card.tree || *tip != card.tree->place.base;
  view.merged = has_work && is_merged(repo, bases, *tip);
  return view;
}

Result<std::vector<CardId>> cards_with_branches(const RequestContext& context) {
  const auto project = GRID_TRY(context.project_if_any());
  std::vector<CardId> cards;
  context.world.each_card([&](const rules::Card& card) {
    if (!card.branch().empty() && (!project || card.project == *project)) cards.push_back(card.id);
  });
  return cards;
}

/// The one that is named, or else the one in whose worktree the caller is.
Result<CardId> card_meant(const RequestContext& context, const std::string& ref) {
  if (ref.empty()) {
    for (const CardId id : GRID_TRY(cards_with_branches(context))) {
      const auto& tree = context.world.card(id)->tree;
      if (tree && is_within(real_path(context.request.folder), real_path(tree->place.path)))
        return id;
    }
    if (context.author.card == 0) {
      return bad_input("no_card", "no card was named, and this is no card's worktree",
                       "name one of those in `gridctl branch list`");
    }
  }
  const CardId id = GRID_TRY(context.card_named(ref));
  if (!context.world.card(id)->branch().empty()) return id;
  return refused("no_branch", fmt::format("card {} has no branch", id),
                 "see those that have with `gridctl branch list`");
}

/// Whether this removes the card's branch, or in a dry run would. One that was gone is only
/// forgotten.
Result<bool> remove_if_delivered(RequestContext& context, const rules::Card& card, bool was_merged,
                                 bool dry_run) {
  const git::Repo repo = context.repo_of(card);
  const std::string& branch = card.kept_branch;
  const Result<std::string> tip = git::branch_tip(repo, branch);
  if (!tip && tip.error().code != "unknown_branch") return Failure(tip.error());
  // Another branch may have been given the name since.
  if (tip && (!was_merged || !git::holds(repo, *tip, card.last_tip).value_or(false))) return false;
  if (dry_run) return tip && GRID_TRY(git::uses_of(repo, branch)).empty();
  GRID_TRY(
      context.operate({OperationKind::remove_branch, card.project, card.id, tip.value_or("")}));
  return tip && context.world.card(card.id)->kept_branch.empty();
}

Result<Outcome> clean_up(RequestContext& context, const std::vector<CardId>& cards, bool dry_run) {
  const rules::World before = context.world;
  BranchList list;
  for (const CardId id : cards) {
    const rules::Card& card = *before.card(id);
    if (card.stage != Stage::closed) continue;
    if (card.cleanup_problem) {
      context.warn(fmt::format(
          "the worktree of card {0} could not be removed; see `gridctl card show {0}`", id));
    }
    if (card.tree) continue;
    BranchView view = view_of(context, card);
    view.removed = GRID_TRY(remove_if_delivered(context, card, view.merged, dry_run));
    if (view.removed) list.branches.push_back(std::move(view));
  }
  return list;
}

/// The branches that neither a base holds, nor the remote's as last fetched.
struct Unmerged {
  git::Repo repo;
  git::Bases bases;
  std::map<std::string, std::string> tips;
};

Unmerged unmerged_branches(const RequestContext& context, const rules::Card& card) {
  Unmerged found{context.workspace.repo_of(context.world, card)};
  found.bases = known_bases(context.workspace, found.repo, card);
  git::Arguments selection{"--no-merged=" + found.bases.local};
  if (!found.bases.remote.empty()) selection.push_back("--no-merged=" + found.bases.remote);
  selection.emplace_back("refs/heads");
  for (const git::Ref& ref : git::list_refs(found.repo, selection).value_or(git::Refs{}))
    found.tips[ref.name] = ref.commit;
  return found;
}

/// What a person can put right at once is refused, and does not reopen the card.
Result<> require_fit_to_land(const RequestContext& context, const rules::Card& card, bool pushes) {
  const git::Repo repo = context.workspace.repo_of(context.world, card);
  const std::string renamed = git::new_name_of(repo, target_of(card));
  const std::string& target = renamed.empty() ? target_of(card) : renamed;
  GRID_TRY(git::branch_tip(repo, target));
  if (!git::branch_tip(repo, card.branch())) {
    return refused("no_branch", fmt::format("the branch of card {} has been deleted", card.id),
                   fmt::format("bring it back with `git branch {} {}`", shell_quoted(card.branch()),
                               short_commit(card.last_tip)));
  }
  if (const auto uses = GRID_TRY(git::uses_of(repo, card.branch())); !uses.empty()) {
    return refused("branch_in_use", fmt::format("{} is checked out", card.branch()),
                   fmt::format("switch that checkout to another branch, as with `git switch {}`",
                               shell_quoted(target)));
  }
  if (pushes) GRID_TRY(remote_of(context.workspace, repo, card));
  const git::Bases bases = known_bases(context.workspace, repo, card);
  const std::string& fork = card.progress.verification->base;
  if (pushes || !renamed.empty() || GRID_TRY(git::has_changes_of(repo, bases.local, fork)) ||
      !GRID_TRY(git::either_holds(repo, bases, fork))) {
    return {};
  }
  return refused("base_behind",
                 fmt::format("the work builds on commits that your {} lacks", target),
                 "pull them first, as with `git pull --rebase`");
}

}  // namespace

std::vector<CardView> cards_to_land(const RequestContext& context,
                                    std::optional<ProjectId> project) {
  constexpr std::size_t most_compared = 50;  // Git takes several commands to tell a squash merge.
  std::map<std::pair<ProjectId, std::string>, Unmerged> by_base;
  std::size_t compared = 0;
  const auto is_unmerged = [&](const rules::Card& card) {
    const auto [known, is_new] = by_base.try_emplace({card.project, target_of(card)});
    if (is_new) known->second = unmerged_branches(context, card);
    const auto& [repo, bases, tips] = known->second;
    const auto tip = tips.find(git::branch_ref(card.branch()));
    if (tip == tips.end()) return false;
    const std::string& fork = card.progress.verification->base;
    const bool has_moved = bases.local != fork || (!bases.remote.empty() && bases.remote != fork);
    return !has_moved || ++compared > most_compared || !is_merged(repo, bases, tip->second);
  };
  std::vector<const rules::Card*> cards = context.world.cards_in_memory();
  std::reverse(cards.begin(), cards.end());
  std::vector<CardView> found;
  for (const rules::Card* card : cards) {
    if (!rules::may_land(*card) || (project && card->project != *project)) continue;
    if (!context.is_present() || is_unmerged(*card)) found.push_back(context.view(*card));
  }
  return found;
}

Result<Outcome> answer(RequestContext& context, const LandRequest& ask) {
  const CardId id = GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(id)->project));
  const Land action{ask.pushes, GRID_TRY(shell_settings(context.request.variables))};
  std::vector<CardId> landing = context.world.card(id)->project_branches;
  landing.push_back(id);
  for (const CardId each : landing) {
    if (const rules::Card& card = *context.world.card(each); rules::may_land(card) && !card.tree)
      GRID_TRY(require_fit_to_land(context, card, ask.pushes));
  }
  return context.change(id, {action});
}

Result<Outcome> answer(RequestContext& context, const BranchRequest& ask) {
  if (ask.verb == BranchVerb::list || ask.verb == BranchVerb::cleanup) {
    const std::vector<CardId> cards = ask.ref.empty()
                                          ? GRID_TRY(cards_with_branches(context))
                                          : std::vector{GRID_TRY(card_meant(context, ask.ref))};
    if (ask.verb == BranchVerb::cleanup) return clean_up(context, cards, ask.dry_run);
    BranchList list;
    for (const CardId id : cards)
      list.branches.push_back(view_of(context, *context.world.card(id)));
    return list;
  }

  const rules::World before = context.world;
  const rules::Card& card = *before.card(GRID_TRY(card_meant(context, ask.ref)));
  if (ask.verb == BranchVerb::enter && !card.tree) {
    return refused("no_worktree", fmt::format("card {} has no worktree any more", card.id),
                   fmt::format("check its branch out with `git switch {}`", card.kept_branch));
  }
  if (ask.verb == BranchVerb::sync) {
    GRID_TRY(context.submit(card.project, card.id, {SyncBranch{}}));
    if (context.world.card(card.id)->checkpoint)
      context.warn(
          "the card waits at a checkpoint, so the merge is made only once you answer that");
  }
  if (ask.verb == BranchVerb::pr) {
    const std::string tip = GRID_TRY(git::branch_tip(context.repo_of(card), card.branch()));
    GRID_TRY(context.operate({OperationKind::open_pull_request, card.project, card.id, tip}));
  }
  return BranchList{{view_of(context, *context.world.card(card.id))}};
}

}  // namespace grid::server
