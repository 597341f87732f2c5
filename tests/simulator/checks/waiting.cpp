#include "tests/simulator/checks/waiting.hpp"

#include <algorithm>
#include <set>

#include "rules/decide.hpp"
#include "rules/next.hpp"
#include "tests/simulator/checks/violation.hpp"

namespace grid::test {
namespace {

/// All that may fairly hold the card up, whatever the rules say.
std::vector<CardId> awaited_by(const rules::World& world, const rules::Card& card) {
  std::vector<CardId> awaited = card.blocked_by;
  awaited.insert(awaited.end(), card.subcards.begin(), card.subcards.end());
  if (card.parent != 0) awaited.push_back(card.parent);
  const std::vector<CardId>& attempts = card.progress.contest.attempts;
  awaited.insert(awaited.end(), attempts.begin(), attempts.end());
  if (card.is_attempt()) awaited.push_back(card.attempt_of);
  if (card.parent != 0) {
    const rules::Card& master = *world.card(card.parent);
    const auto& others = card.is_project_branch() ? master.subcards : master.project_branches;
    awaited.insert(awaited.end(), others.begin(), others.end());
  }
  if (card.progress.conflict && card.progress.conflict->attended)
    awaited.insert(awaited.end(), world.ledger().conflicting.begin(),
                   world.ledger().conflicting.end());
  if (card.progress.is_queued) {
    const std::vector<CardId>& missions = world.ledger().background;
    awaited.insert(awaited.end(), missions.begin(), missions.end());
  }
  for (CardId id = 1; id <= world.last_card(); ++id) {
    const rules::Card& other = *world.card(id);
    const bool holds_checkout = other.project == card.project && other.tree &&
                                other.tree->place.mode != WorkspaceMode::worktree;
    const bool awaits_review = other.checkpoint && other.checkpoint->kind == CheckpointKind::review;
    if (holds_checkout || (awaits_review && card.runs == 0)) awaited.push_back(id);
  }
  return awaited;
}

/// `next` goes by the log's time, and so may not know what holds the card up by now.
bool can_proceed(const rules::World& world, CardId card, Time now) {
  const auto decision = rules::decide(world, {now, card, Proceed{}}, rules::engine());
  return decision && !decision->events.empty();
}

std::set<CardId> waiting_for_people(const rules::World& world) {
  std::set<CardId> waiting;
  const auto is_waiting = [&](CardId id) { return waiting.contains(id); };
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (CardId id = 1; id <= world.last_card(); ++id) {
      const rules::Card& card = *world.card(id);
      const bool is_a_persons =
          card.checkpoint || card.cleanup_problem || (card.is_open() && card.stage == Stage::inbox);
      if (is_waiting(id) || (!is_a_persons && !card.is_active())) continue;
      const auto awaited = is_a_persons ? std::vector<CardId>{} : awaited_by(world, card);
      if (is_a_persons || std::any_of(awaited.begin(), awaited.end(), is_waiting))
        has_grown |= waiting.insert(id).second;
    }
  }
  return waiting;
}

}  // namespace

void expect_a_way_on(const rules::World& world, CardId id) {
  const rules::Card& card = *world.card(id);
  if (!card.is_active() || card.checkpoint || card.is_busy()) return;
  expect(!std::holds_alternative<std::monostate>(rules::next(world, id)), promise::way_on, id,
         "it is on its way, and nothing is wanted for it");
}

std::optional<Time> first_due(const rules::World& world, Time now) {
  std::optional<Time> first;
  for (CardId id = 1; id <= world.last_card(); ++id) {
    const rules::Wanted wanted = rules::next(world, id);
    const auto* proceed = std::get_if<rules::ProceedAt>(&wanted);
    if (proceed != nullptr && proceed->at > now)
      first = std::min(first.value_or(proceed->at), proceed->at);
  }
  return first;
}

void expect_at_rest(const rules::World& world, Time now) {
  for (const rules::Operation& open : world.workspace().operations) {
    expect(rules::is_done_by_its_request(open.intent.kind), promise::way_on, open.intent.card,
           "an operation never ends");
  }
  const std::set<CardId> waiting = waiting_for_people(world);
  for (CardId id = 1; id <= world.last_card(); ++id) {
    const auto require = [&](bool holds, const char* otherwise) {
      expect(holds, promise::way_on, id, otherwise);
    };
    const rules::Card& card = *world.card(id);
    const rules::Wanted wanted = rules::next(world, id);
    const auto* schedule = std::get_if<rules::AwaitSlot>(&wanted);
    require(!card.is_busy(), "nobody is at work on its run or step");
    require(!std::holds_alternative<rules::ProceedAt>(wanted) || !can_proceed(world, id, now),
            "it could go on, and does not");
    require(schedule == nullptr || schedule->slot > now, "its schedule is not kept");
  }
  for (CardId id = 1; id <= world.last_card(); ++id) {
    expect(!world.card(id)->is_active() || waiting.contains(id), promise::way_on, id,
           "it waits for what will never come");
  }
}

}  // namespace grid::test
