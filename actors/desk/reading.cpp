// Cards as they are.

#include "actors/desk/visit.hpp"
#include "events/text.hpp"
#include "rules/board/filters.hpp"
#include "rules/card/types.hpp"
#include "rules/queries.hpp"

namespace grid::actors {
namespace {

std::string body_text(const Visit& visit, const rules::Card& card) {
  const std::string text = visit.desk.site.read(card.text.file);
  return plain_body_of(text);
}

std::vector<std::string> words_to_find(std::string_view search) {
  const std::string folded = fold_case(one_line(search));
  if (folded.empty()) return {};
  const std::vector<std::string_view> words = split(folded, ' ');
  return {words.begin(), words.end()};
}

/// What was last merged in, or else where it was forked. No branch is asked, since branches move.
Result<std::string> base_of_unchecked(const git::Repo& repo, const rules::Tree& tree) {
  const std::string merge =
      GRID_TRY(git::read(repo, repo.root,
                         {"rev-list", "--first-parent", "--merges", "--parents", "-1",
                          "--end-of-options", tree.place.base + ".." + tree.tip}));
  const auto commits = split(trim(merge), ' ');
  return commits.size() < 3 ? tree.place.base : std::string(commits[2]);
}

}  // namespace

Result<Outcome> answer(Visit& visit, const ShowRequest& ask) {
  const CardId card = GRID_TRY(visit.card_named(ask.ref));
  if (visit.world.card(card)->is_deleted()) return rules::deleted_card(card);
  CardView view = visit.view(card);
  if (ask.with_body) view.body = body_text(visit, *visit.world.card(card));
  return view;
}

Result<Outcome> answer(Visit& visit, const ListRequest& ask) {
  const auto project = GRID_TRY(visit.project_if_any());
  if (project) GRID_TRY(visit.require_settings(*project));
  const rules::World& world = visit.world;
  const std::string type =
      ask.type.empty() ? "" : GRID_TRY(rules::find_type(world.workspace(), ask.type)).name;
  const std::vector<std::string> words = words_to_find(ask.search);
  TextIndex empty;  // What is kept of the present says nothing about the past.
  TextIndex& texts = visit.is_present ? visit.desk.texts : empty;
  if (visit.is_present && !words.empty()) texts.catch_up(world);

  std::vector<CardId> fitting;
  const auto consider = [&](const rules::Card& card) {
    if ((project && card.project != *project) || (!type.empty() && card.type != type)) return;
    if (!rules::is_listed(ask, world, card)) return;
    if (words.empty() || texts.mentions(card, words, visit.desk.site.read))
      fitting.push_back(card.id);
  };
  if (rules::lists_closed_cards(ask)) {
    world.each_card(consider);
  } else {
    for (const rules::Card* card : world.cards_at_hand()) consider(*card);
  }
  CardList list;
  list.cards.reserve(fitting.size());  // Views are large, and growing would hold them twice.
  for (const CardId id : fitting) list.cards.push_back(visit.view(id));
  return list;
}

Result<Outcome> answer(Visit& visit, const DiffRequest& ask) {
  const rules::Card& card = *visit.world.card(GRID_TRY(visit.card_named(ask.ref)));
  const git::Repo repo = visit.repo_of(card);
  const auto& checked = card.progress.verification;
  // At a gate it is the commit that an approval would name, whatever has happened to the branch.
  if (checked && (card.progress.checked || !card.tree)) {
    return Output{GRID_TRY(git::diff(repo, checked->base, checked->commit))};
  }
  if (!card.tree) return Output{};
  const std::string base = GRID_TRY(base_of_unchecked(repo, *card.tree));
  return Output{GRID_TRY(git::diff(repo, base, card.tree->tip))};
}

}  // namespace grid::actors
