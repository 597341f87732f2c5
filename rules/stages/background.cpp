#include "rules/stages/background.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "rules/stages/blockers.hpp"

namespace grid::rules {
namespace {

/// For a person, for its pull request, or for a card outside its mission.
bool waits_for_outsiders(Decision& decision, const Card& card) {
  const auto is_outside = [&](CardId id) {
    const Card& blocker = *decision.card(id);
    return blocker.head() != card.head() && holds_others_up(blocker);
  };
  if (card.is_busy()) return card.is_in(StepKind::follow);
  return card.checkpoint || std::any_of(card.blocked_by.begin(), card.blocked_by.end(), is_outside);
}

/// Such a mission may not go on all night, so it keeps no other waiting.
bool stands_still(Decision& decision, const Card& head) {
  const auto waits = [&](const Card& card) {
    return card.is_active() && waits_for_outsiders(decision, card);
  };
  const auto is_going = [&](const Card& card) {
    // One that has its turn may only be queued for an agent.
    return (card.is_busy() || card.progress.waves.released) && !waits(card);
  };
  if (waits(head)) return true;
  const std::vector<CardId> family = head.family();
  return !cards_among(decision, family, waits).empty() &&
         cards_among(decision, family, is_going).empty();
}

/// The missions that take up all the room before the current one. Empty if there is room.
std::vector<CardId> missions_ahead(Decision& decision) {
  const Card& card = decision.card();
  const auto& settings = decision.project(card.project)->settings;
  // The others may be waiting for the checkout.
  const bool has_checkout = decision.ledger().checkout_holder(card.project) == card.id;
  if (!card.mission || !card.mission->background || !settings || has_checkout) return {};
  std::vector<CardId> ahead;
  bool is_older = true;
  for (const CardId id : decision.ledger().background) {
    is_older = is_older && id != card.id;
    const Card& other = *decision.card(id);
    const bool comes_first = other.progress.is_queued ? is_older : id != card.id;
    if (!comes_first || other.project != card.project || stands_still(decision, other)) continue;
    ahead.push_back(id);
    if (ahead.size() >= settings->max_active) return ahead;
  }
  return {};
}

}  // namespace

void queue_if_no_room(Decision& decision) {
  const Card& card = decision.card();
  if (!card.is_active() || card.progress.is_queued) return;
  if (!missions_ahead(decision).empty()) decision.emit(MissionQueued{});
}

Due wait_in_queue(Decision& decision) {
  const Card& head = head_of(decision);
  if (!head.progress.is_queued) return {};
  if (head.id != decision.card().id)
    return Hold{fmt::format("queued with its masterplan, card {}", head.id)};
  const std::vector<CardId> ahead = missions_ahead(decision);
  if (ahead.empty()) return MissionReleased{};
  return Hold{fmt::format("queued behind {} (daemon.max_active is {})", name_cards(decision, ahead),
                          ahead.size())};
}

}  // namespace grid::rules
