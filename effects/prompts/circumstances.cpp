#include "effects/prompts/circumstances.hpp"

#include <fmt/core.h>

#include "rules/capture/words.hpp"
#include "rules/queries.hpp"

namespace grid {
namespace {

constexpr std::size_t most_related = 20;

bool points_at(const rules::Card& card, CardId other) {
  return card.follows == other || contains(card.blocked_by, other);
}

/// Linked cards first, then by the likeness of their titles, then work in progress, then the
/// newest.
std::vector<const rules::Card*> related_to(const rules::World& world, const rules::Card& card) {
  using Nearness = std::tuple<bool, double, bool, CardId>;
  const rules::Terms terms = rules::terms_of(card.title);
  std::vector<Nearness> ranked;
  for (CardId id = 1; id <= world.last_card(); ++id) {
    const rules::Card& other = *world.card(id);
    if (id == card.id || other.parent == card.id || !other.is_open()) continue;
    const bool is_linked = points_at(card, id) || points_at(other, card.id);
    if (!is_linked && (other.project != card.project || other.is_idea)) continue;
    ranked.emplace_back(is_linked, rules::likeness(terms, rules::terms_of(other.title)),
                        other.is_on_its_way(), id);
  }
  std::sort(ranked.rbegin(), ranked.rend());
  ranked.resize(std::min(ranked.size(), most_related));
  std::vector<const rules::Card*> related;
  for (const Nearness& nearness : ranked) related.push_back(world.card(std::get<3>(nearness)));
  return related;
}

}  // namespace

Circumstances circumstances_of(const rules::World& world, const rules::Card& card,
                               const std::string& cards_folder) {
  Circumstances found{.masterplan = world.card(card.parent)};
  for (const CardId id : (found.masterplan != nullptr ? *found.masterplan : card).subcards) {
    if (id != card.id && !world.card(id)->is_deleted()) found.subcards.push_back(world.card(id));
  }
  if (card.stage == Stage::prepare) found.related = related_to(world, card);
  for (const rules::Card* owner : {&card, found.masterplan, world.card(card.run_of)}) {
    if (owner == nullptr) continue;
    for (const Attachment& attachment : owner->attachments) {
      found.attachments.push_back(fmt::format(
          "{}/{}/{}", cards_folder, rules::attachments_of(world, *owner), attachment.name));
    }
  }
  return found;
}

}  // namespace grid
