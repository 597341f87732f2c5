// How a world holds its cards: at hand, or in an archive from which it borrows them.

#include <mutex>

#include "rules/world.hpp"

namespace grid::rules {

/// The archived cards that have been asked for, kept so that pointers to them hold.
class World::Loans {
 public:
  explicit Loans(std::shared_ptr<const Archive> archive) : archive(std::move(archive)) {}

  const Card& borrow(CardId id) {
    const std::scoped_lock lock(mutex_);
    auto found = cards_.find(id);
    if (found == cards_.end()) found = cards_.emplace(id, archive->read(id)).first;
    return found->second;
  }

  const std::shared_ptr<const Archive> archive;

 private:
  std::mutex mutex_;
  std::map<CardId, Card> cards_;
};

const Card* World::card(CardId id) const {
  const Card* at_hand = cards_.find(id);
  if (at_hand != nullptr || !loans_ || id == 0 || id > last_card()) return at_hand;
  return &loans_->borrow(id);
}

std::shared_ptr<const Card> World::peek(CardId id) const {
  const auto browsed = std::make_shared<const World>(for_browsing());
  return {browsed, browsed->card(id)};
}

Card& World::edit_card(CardId id) {
  const Card* archived = is_at_hand(id) ? nullptr : card(id);
  Card& edited = cards_.edit(id);
  if (archived != nullptr) edited = *archived;
  return edited;
}

/// Most cards work by the same settings, which would be a good part of each one's memory.
void World::share_settings(CardId id) {
  Card& card = cards_.edit(id);
  const Card* neighbour = cards_.find(id - 1);
  if (neighbour != nullptr && neighbour->fixed == card.fixed) card.fixed = neighbour->fixed;
}

void World::put_back(Card card) {
  const CardId id = card.id;
  cards_.edit(id) = std::move(card);
  share_settings(id);
}

void World::put_away(const std::vector<CardId>& cards, std::shared_ptr<const Archive> archive) {
  for (const CardId id : cards) cards_.erase(id);
  loans_ = std::make_shared<Loans>(std::move(archive));
}

std::vector<CardRange> World::archived() const {
  std::vector<CardRange> gaps;
  if (!loans_) return gaps;
  CardId next = 1;
  for (const Card* card : cards_at_hand()) {
    if (card->id > next) gaps.push_back({next, card->id - 1});
    next = card->id + 1;
  }
  if (next <= last_card()) gaps.push_back({next, last_card()});
  return gaps;
}

std::vector<CardId> World::at_hand_changes(const World& earlier) const {
  return cards_.edited_since(earlier.cards_);
}

void World::each_label(const LabelVisitor& visit) const {
  CardId next = 1;
  const auto visit_archived_before = [&](CardId end) {
    if (loans_ && next < end) loans_->archive->each_label(next, end - 1, visit);
  };
  for (const Card* card : cards_at_hand()) {
    visit_archived_before(card->id);
    visit(label_of(*card));
    next = card->id + 1;
  }
  visit_archived_before(last_card() + 1);
}

void World::each_card(const std::function<void(const Card&)>& visit) const {
  for (CardId id = 1; id <= last_card(); ++id) {
    if (const Card* at_hand = cards_.find(id)) {
      visit(*at_hand);
    } else if (loans_) {
      visit(loans_->archive->read(id));
    }
  }
}

World World::for_browsing() const {
  World copy = *this;
  if (loans_) copy.loans_ = std::make_shared<Loans>(loans_->archive);
  return copy;
}

CardsBySource imported_cards(const World& world) {
  CardsBySource cards;
  world.each_label([&](const Label& label) {
    if (!label.source.empty()) cards.emplace(label.source, label.id);
  });
  return cards;
}

}  // namespace grid::rules
