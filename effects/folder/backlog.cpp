#include "effects/folder/backlog.hpp"

#include <utility>

namespace grid {

bool Backlog::add(CardId card, Instant now) {
  const std::scoped_lock lock(mutex_);
  const auto turns = turns_.find(card);
  const bool must_wait =
      now < spell_end_ && turns != turns_.end() && turns->second >= turns_per_spell;
  auto& cards = must_wait ? deferred_ : due_;
  const bool is_first = cards.empty();
  cards.insert(card);
  return is_first;
}

std::vector<CardId> Backlog::take(std::size_t most, Instant now) {
  const std::scoped_lock lock(mutex_);
  if (now >= spell_end_) begin_spell(now);
  std::vector<CardId> cards;
  while (!due_.empty() && cards.size() < most) {
    cards.push_back(due_.extract(due_.begin()).value());
    ++turns_[cards.back()];
  }
  return cards;
}

void Backlog::begin_spell(Instant now) {
  spell_end_ = now + spell;
  turns_.clear();
  for (const CardId card : std::exchange(deferred_, {})) {
    due_.insert(card);
    turns_[card] = turns_per_spell;  // It is likely to go on as it did.
  }
}

Backlog::Instant Backlog::first() const {
  const std::scoped_lock lock(mutex_);
  if (!due_.empty()) return {};
  return deferred_.empty() ? Instant::max() : spell_end_;
}

}  // namespace grid
