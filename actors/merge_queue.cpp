#include "actors/merge_queue.hpp"

namespace grid::actors {

void MergeQueue::add(const rules::World& world, CardId card, Instant now) {
  constexpr int most_waits = 4;
  waiting_.push_back({world.peek(card), now});
  const Entry& first = waiting_.front();
  // Work that builds on the tip lands as it was tested, so company would save it nothing.
  const bool needs_no_test = waiting_.size() == 1 && batch_.empty() &&
                             (tip_.empty() || tip_ == first.card->progress.verification->base);
  const bool goes_now = needs_no_test || waiting_.size() >= rules::largest_batch;
  const Duration patience = goes_now ? Duration{} : rules::patience_for_company(world, *first.card);
  gathers_until_ = std::min(now + patience, first.since + most_waits * patience);
}

void MergeQueue::remove(CardId card, const std::string& tip) {
  std::erase_if(waiting_, [&](const Entry& entry) { return entry.card->id == card; });
  std::erase(batch_, card);
  if (!tip.empty()) tip_ = tip;
}

std::vector<CardId> MergeQueue::take_batch(Instant now) {
  if (!batch_.empty() || waiting_.empty() || now < gathers_until_) return {};
  const std::shared_ptr<const rules::Card> first = waiting_.front().card;
  for (const Entry& entry : waiting_) {
    const bool fits = entry.card == first || rules::may_share_a_batch(*first, *entry.card);
    if (fits && batch_.size() < rules::largest_batch) batch_.push_back(entry.card->id);
  }
  std::erase_if(waiting_, [&](const Entry& entry) { return contains(batch_, entry.card->id); });
  return batch_;
}

}  // namespace grid::actors
