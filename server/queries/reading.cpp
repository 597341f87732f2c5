// A card as it is.

#include "events/support/text.hpp"
#include "rules/policy/guards.hpp"
#include "server/handlers.hpp"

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
  const auto& checked = card.progress.verification;
  // At a gate it is the commit that an approval would name, whatever has happened to the branch.
  if (checked && (card.progress.checked || !card.tree)) {
    GRID_TRY(require_not_discarded(context, card, checked->commit));
    return Output{GRID_TRY(git::diff(repo, checked->base, checked->commit))};
  }
  if (!card.tree) return Output{};
  GRID_TRY(require_not_discarded(context, card, card.tree->tip));
  const std::string base = GRID_TRY(base_of_unchecked(repo, *card.tree));
  return Output{GRID_TRY(git::diff(repo, base, card.tree->tip))};
}

}  // namespace grid::server
