// A card as it is.

#include <fmt/core.h>

#include "effects/git/parts/status.hpp"
#include "effects/steps/check/trial_runner.hpp"
#include "events/support/text.hpp"
#include "rules/policy/guards.hpp"
#include "server/handlers.hpp"
#include "server/review_history.hpp"

namespace grid::server {
namespace {

/// What was last merged in, or else where it was forked. No branch is asked, since branches move.
Result<std::string> base_of_unchecked(const git::Repo& repo, const rules::Tree& tree) {
  if (!tree.bases.empty() && GRID_TRY(git::holds(repo, tree.tip, tree.bases.back())))
    return tree.bases.back();
  const std::string merge =
      GRID_TRY(git::read(repo, repo.root,
                         {"rev-list", "--first-parent", "--merges", "--parents", "-1",
                          "--end-of-options", tree.place.base + ".." + tree.tip}));
  const auto commits = split(trim(merge), ' ');
  return commits.size() < 3 ? tree.place.base : std::string(commits[2]);
}

/// Nothing if there is no work yet.
Result<std::optional<Range>> range_of_work(const RequestContext& context, const rules::Card& card,
                                           const git::Repo& repo) {
  const auto& checked = card.progress.verification;
  // At a gate it is the commit that an approval would name, whatever has happened to the branch.
  if (checked && (card.progress.checked || !card.tree)) {
    GRID_TRY(require_not_discarded(context, card, checked->commit));
    return Range{checked->commit, checked->base};
  }
  if (!card.tree) return std::nullopt;
  GRID_TRY(require_not_discarded(context, card, card.tree->tip));
  return Range{card.tree->tip, GRID_TRY(base_of_unchecked(repo, *card.tree))};
}

/// If the base has been merged in meanwhile, its changes to other files are left out.
Result<std::string> diff_between(const git::Repo& repo, const Range& earlier, const Range& later) {
  if (earlier.base == later.base) return git::diff(repo, earlier.commit, later.commit);
  git::Paths own = GRID_TRY(git::paths_between(repo, later.base, later.commit));
  for (std::string& path : GRID_TRY(git::paths_between(repo, earlier.base, earlier.commit)))
    own.push_back(std::move(path));
  if (own.empty()) return "";
  return git::diff(repo, earlier.commit, later.commit, own);
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ShowRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  if (context.world.card(card)->is_deleted()) return rules::deleted_card(card);
  CardView view = context.view(card);
  if (ask.with_body) view.body = plain_body_of(context.read(context.world.card(card)->text.file));
  return view;
}

Result<Outcome> answer(RequestContext& context, const DiffRequest& ask) {
  const rules::Card& card = *context.world.card(GRID_TRY(context.card_named(ask.ref)));
  const git::Repo repo = context.repo_of(card);
  const std::optional<Range> work = GRID_TRY(range_of_work(context, card, repo));
  if (!work) return Output{};
  if (!ask.since_review) return Output{GRID_TRY(git::diff(repo, work->base, work->commit))};

  const auto last = GRID_TRY(read_review_history(context, card)).last_review;
  if (!last) {
    return refused("no_review", fmt::format("nobody has reviewed card {} yet", card.id),
                   fmt::format("see all of its changes with `gridctl card diff {}`", card.id));
  }
  return Output{GRID_TRY(diff_between(repo, {last->commit, last->base}, *work))};
}

}  // namespace grid::server
