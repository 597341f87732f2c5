#include "tests/simulator/checks/effects.hpp"

#include "tests/simulator/checks/violation.hpp"

namespace grid::test {
namespace {

Seq open_intent(const rules::Card* card) {
  if (card == nullptr || !card->is_busy()) return 0;
  return card->run ? card->run->seq : card->step->seq;
}

}  // namespace

void Deeds::take(const Record& record) {
  const auto require = [&](bool holds, const char* otherwise) {
    expect(holds, promise::only_once, record.card, otherwise);
  };
  const Event& event = record.event;
  if (record.seq == record.batch_first)
    require(commands_.insert(record.command_id).second, "a command is carried out again");
  if (const auto* fired = event.as<CardFired>(); fired != nullptr && fired->firing.slot != Time{})
    require(fired_slots_.emplace(record.card, fired->firing.slot).second, "a slot fires again");
  if (event.is<WorkDelivered>()) unrecorded_merges_.erase(record.card);

  Unasked& unasked = unasked_[record.card];
  if (const auto* ended = event.as<RunEnded>(); ended != nullptr && ended->role == Role::deliverer)
    unasked.has_lost_a_deliverer = ended->ending == Ending::lost;
  if (const auto* run = event.as<RunStarted>(); run != nullptr && run->role == Role::deliverer)
    require(!unasked.has_lost_a_deliverer, "a deliverer that was lost runs again unasked");
  if (record.author.kind != AuthorKind::engine && is_one_of<CardMoved, CheckpointResolved>(event))
    unasked = {};
}

void Deeds::judge(const rules::World& world, const Deed& deed) {
  const auto require = [&](bool holds, const char* otherwise) {
    expect(holds, promise::only_once, deed.card, otherwise);
  };
  require(deed.kind == Deed::Kind::operated ? world.workspace().operation(deed.intent) != nullptr
                                            : open_intent(world.card(deed.card)) == deed.intent,
          "an effect is carried out whose intent is over, or is not durable");
  switch (deed.kind) {
    case Deed::Kind::operated:
      return require(deed.card == 0 || open_intent(world.card(deed.card)) < deed.intent,
                     "a run or a step has started during an operation on its card");
    case Deed::Kind::taken_up:
      return require(taken_up_.insert(deed.intent).second, "two workers carry out one intent");
    case Deed::Kind::launched:
      return require(launched_.insert(deed.intent).second, "a job is launched again");
    case Deed::Kind::overlapped:
      return expect(false, promise::one_run, deed.card, "a job starts while its last is alive");
    case Deed::Kind::merged:
      unrecorded_merges_.insert(deed.card);
      return require(unasked_[deed.card].merged.insert(deed.commit).second,
                     "a commit is merged again unasked");
    case Deed::Kind::deployed:
      return require(unasked_[deed.card].deployed.insert(deed.commit).second,
                     "a commit is deployed again unasked");
  }
}

void Deeds::expect_all_recorded() const {
  for (const CardId card : unrecorded_merges_)
    expect(false, promise::nothing_lost, card, "its work has landed, and the log does not say so");
}

}  // namespace grid::test
