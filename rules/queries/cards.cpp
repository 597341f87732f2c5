#include "rules/queries/cards.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/policy/guards.hpp"

namespace grid::rules {
namespace {

constexpr const char* list_hint = "see the cards with `gridctl card list --all`";

Failure unknown_card(const World& world, std::string_view ref) {
  std::vector<std::string> slugs;
  world.each_label([&](const Label& label) { slugs.emplace_back(label.slug); });
  const bool is_near = !near_spellings(ref, slugs).empty();
  return bad_input("unknown_card", fmt::format("there is no card \"{}\"", shorten(ref, 60)),
                   is_near ? suggest(ref, slugs) : list_hint);
}

Failure ambiguous(const World& world, std::string_view ref, std::vector<CardId> ids) {
  constexpr std::size_t most_shown = 5;
  const std::string message = fmt::format("\"{}\" fits {} cards", ref, ids.size());
  ids.resize(std::min(ids.size(), most_shown));
  std::vector<std::string> choices;
  for (const CardId id : ids) choices.push_back(fmt::format("{} ({})", id, world.card(id)->title));
  return bad_input("ambiguous_card", message, "use a number: " + join(choices, ", "));
}

bool is_ready(const World& world, const Card& card) {
  const auto is_open = [&](CardId blocker) { return holds_others_up(*world.card(blocker)); };
  return card.stage == Stage::inbox && !card.is_idea && !card.is_definition() &&
         std::none_of(card.blocked_by.begin(), card.blocked_by.end(), is_open);
}

bool is_waiting(const World& world, const Card& card) {
  const auto waits = [&](CardId subcard) { return world.card(subcard)->checkpoint.has_value(); };
  return card.checkpoint || std::any_of(card.subcards.begin(), card.subcards.end(), waits);
}

}  // namespace

std::optional<CardId> number_in(std::string_view ref) {
  ref = trim(ref);
  return parse_count(ref.starts_with('#') ? ref.substr(1) : ref);
}

Result<CardId> find_card(const World& world, std::string_view ref) {
  ref = trim(ref);
  if (const auto number = number_in(ref)) {
    if (world.card(*number) != nullptr) return *number;
    return no_such_card(*number);
  }
  const std::string wanted = fold_case(ref);
  if (wanted.empty()) return unknown_card(world, ref);
  std::vector<CardId> named;
  std::vector<CardId> exact;
  std::vector<CardId> begun;
  world.each_label([&](const Label& card) {
    if (card.stem == ref || card.stem == wanted || card.mission == wanted) named.push_back(card.id);
    if (card.slug == wanted) exact.push_back(card.id);
    if (card.slug.starts_with(wanted)) begun.push_back(card.id);
  });
  if (!named.empty()) return named.front();
  const std::vector<CardId>& fitting = exact.empty() ? begun : exact;
  if (fitting.empty()) return unknown_card(world, ref);
  if (fitting.size() > 1) return ambiguous(world, ref, fitting);
  return fitting.front();
}

Result<CardId> find_waiting(const World& world, CardId id) {
  const Card& card = *world.card(id);
  std::vector<CardId> waiting = card.subcards;
  std::erase_if(waiting, [&](CardId subcard) { return !world.card(subcard)->checkpoint; });
  if (card.checkpoint || waiting.empty()) return id;
  if (waiting.size() == 1) return waiting.front();
  return ambiguous(world, fmt::format("what waits on masterplan {}", id), waiting);
}

std::string file_of(const World& world, const Card& card) {
  return file_of(world, label_of(card));
}

std::string file_of(const World& world, const Label& card) {
  return fmt::format("{}/{}.md", world.workspace().project(card.project).name, card.stem);
}

std::string attachments_of(const World& world, const Card& card) {
  return fmt::format("{}/{}.files", world.workspace().project(card.project).name, card.stem);
}

bool is_hidden(const World& world, const Card& card, bool for_good) {
  const Card& head =
      card.parent == 0 ? card : *world.card(card.parent);  // Reads no more from the archive.
  if (!head.mission) return false;
  const Kanban kanban = head.mission->policy.kanban;
  return kanban == Kanban::off || (kanban == Kanban::manual && !head.was_promoted && !for_good);
}

bool shows_in(const World& world, const Card& card, ProjectId project) {
  return card.project == project ||
         (card.parent != 0 && card.is_open() && world.card(card.parent)->project == project);
}

bool is_listed(const ListRequest& ask, const World& world, const Card& card) {
  if (card.is_deleted() || is_hidden(world, card, /*for_good=*/ask.all)) return false;
  if (ask.ideas ? !card.is_idea : card.is_idea && !ask.all) return false;
  if (ask.stage ? card.stage != *ask.stage : card.stage == Stage::closed && !ask.all) return false;
  return (!ask.ready || is_ready(world, card)) && (!ask.waiting || is_waiting(world, card));
}

bool lists_closed_cards(const ListRequest& ask) {
  return ask.stage ? ask.stage == Stage::closed : ask.all;
}

}  // namespace grid::rules
